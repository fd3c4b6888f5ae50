"""A self-check quiz that gives the reason for every choice, right or wrong."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from helpers.demos.framework.pictures import as_html
from helpers.demos.framework.showing import publish


@dataclass(frozen=True)
class Option:
    text: str
    reason: str
    correct: bool

    @property
    def verdict(self) -> str:
        return f"**{'✓ Right.' if self.correct else '✗ Not so.'}** {self.reason}"


def right(text: str, reason: str) -> Option:
    """The correct choice, and why it is correct."""
    return Option(text, reason, correct=True)


def wrong(text: str, reason: str) -> Option:
    """A tempting choice, and where the thought behind it goes astray."""
    return Option(text, reason, correct=False)


@dataclass(frozen=True)
class Question:
    """A question in plain text, with its choices in the order shown. Backticks mark code."""

    text: str
    options: Sequence[Option]

    def __post_init__(self) -> None:
        if len(self.options) < 2 or sum(option.correct for option in self.options) != 1:
            raise ValueError(f"{self.text!r} needs one right choice and at least one wrong one.")
        if not all(option.reason.strip() for option in self.options):
            raise ValueError(f"Every choice of {self.text!r} needs a reason.")


class Quiz:
    """Questions shown one at a time. Without a kernel they are listed, with the reasons folded."""

    def __init__(self, *questions: Question) -> None:
        if not questions:
            raise ValueError("A quiz needs at least one question.")
        self.questions = questions
        self._widget: Any = None

    @property
    def widget(self) -> Any:
        """Made on first use, since its library is slow to import."""
        from helpers.demos.framework.widgets import QuizWidget

        self._widget = self._widget or QuizWidget(self.describe())
        return self._widget

    def close(self) -> None:
        """Free the widget."""
        if self._widget is not None:
            self._widget.close()
        self._widget = None

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        questions = [
            {
                "text": question.text,
                "options": [
                    {"text": option.text, "verdict": option.verdict, "correct": option.correct}
                    for option in question.options
                ],
            }
            for question in self.questions
        ]
        return {"questions": questions}

    def __repr__(self) -> str:
        return f"Quiz of {len(self.questions)} questions"

    def _ipython_display_(self) -> None:
        page = "<p>Click a choice to see whether it is right, and why.</p>"
        for number, question in enumerate(self.questions, start=1):
            page += f"<p><b>Question {number}.</b> {_with_code(question.text)}</p>"
            page += "".join(
                f"<details><summary>{_with_code(option.text)}</summary>"
                f"<blockquote>{_with_code(option.verdict)}</blockquote></details>"
                for option in question.options
            )
        publish(self, ({"text/plain": repr(self), "text/html": page}, {}))


def _with_code(text: str) -> str:
    forms = (as_html, "<pre>{}</pre>".format, "<code>{}</code>".format)
    pieces = re.split(r"\s*```\n(.*?)\n```|`([^`]+)`", text, flags=re.DOTALL)
    return "".join(
        forms[place % 3](html.escape(piece) if place % 3 else piece)
        for place, piece in enumerate(pieces)
        if piece
    )
