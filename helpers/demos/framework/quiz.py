"""A self-check quiz that gives the reason for every choice, right or wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from helpers.demos.framework.lifetime import close_widgets, replace_earlier_run
from helpers.demos.framework.pictures import as_html

_CSS = """<style>
.mlcourse-quiz { --jp-widgets-font-size: 17px; }
.mlcourse-quiz .widget-html-content { line-height: 1.45; }
.mlcourse-quiz .widget-radio-box label { height: auto; line-height: 1.45; margin: 4px 0;
    white-space: normal; cursor: pointer; }
.mlcourse-quiz .widget-radio-box input { height: 1.45em; margin: 0 10px 0 2px; }
</style>"""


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
    """A question in plain text, with its choices in the order shown."""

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
        self._position = 0
        self._tries: list[list[int]] = [[] for _ in questions]
        self._box: widgets.VBox | None = None

    @property
    def widget(self) -> widgets.VBox:
        """The widgets, made on first use: question, choices, feedback and a row of buttons."""
        if self._box is None:
            self._question = widgets.HTML()
            self._choices = widgets.RadioButtons(layout={"width": "auto"})
            self._choices.observe(self._chosen, "index")
            self._feedback = widgets.HTML(layout={"min_height": "90px"})
            self._previous = widgets.Button(description="Previous")
            self._previous.on_click(lambda _: self._turn_to(self._position - 1))
            self._next = widgets.Button(description="Next")
            self._next.on_click(lambda _: self._turn_to(self._position + 1))
            reset = widgets.Button(description="Reset")
            reset.on_click(lambda _: self._reset())
            self._score = widgets.HTML(layout={"margin": "4px 12px"})
            buttons = widgets.HBox([self._previous, self._next, reset, self._score])
            self._box = widgets.VBox(
                [self._question, self._choices, self._feedback, buttons],
                layout={"max_width": "900px"},
            ).add_class("mlcourse-quiz")
            self._turn_to(self._position)
        return self._box

    def close(self) -> None:
        """Free the widgets."""
        if self._box is not None:
            close_widgets([self._box])
        self._box = None

    def _reset(self) -> None:
        self._tries = [[] for _ in self.questions]
        self._turn_to(0)

    def _turn_to(self, position: int) -> None:
        # Quick clicks can arrive before the browser hears that a button is disabled.
        self._position = position = min(max(position, 0), len(self.questions) - 1)
        question, tries = self.questions[position], self._tries[position]
        heading = f"**Question {position + 1} of {len(self.questions)}.** {question.text}"
        self._question.value = _CSS + as_html(heading)
        self._choices.unobserve(self._chosen, "index")
        self._choices.index = None
        self._choices.options = [option.text for option in question.options]
        self._choices.index = tries[-1] if tries else None
        self._choices.observe(self._chosen, "index")
        self._previous.disabled = position == 0
        self._next.disabled = position == len(self.questions) - 1
        self._explain()

    def _chosen(self, change: Any) -> None:
        if change.new is not None:
            self._tries[self._position].append(change.new)
            self._explain()

    def _explain(self) -> None:
        self._feedback.value = ""
        if tries := self._tries[self._position]:
            option = self.questions[self._position].options[tries[-1]]
            colour = "#009E73" if option.correct else "#D55E00"
            self._feedback.value = (
                f'<div role="status" style="border-left:5px solid {colour};padding:4px 12px">'
                f"{as_html(option.verdict)}</div>"
            )
        firsts = [
            question.options[tries[0]].correct
            for question, tries in zip(self.questions, self._tries, strict=True)
            if tries
        ]
        self._score.value = f"{sum(firsts)} of {len(firsts)} right first time" if firsts else ""

    def __repr__(self) -> str:
        return f"Quiz of {len(self.questions)} questions"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        replace_earlier_run(self)
        page = "<p>Click a choice to see whether it is right, and why.</p>"
        for number, question in enumerate(self.questions, start=1):
            page += f"<p><b>Question {number}.</b> {as_html(question.text)}</p>"
            page += "".join(
                f"<details><summary>{as_html(option.text)}</summary>"
                f"<blockquote>{as_html(option.verdict)}</blockquote></details>"
                for option in question.options
            )
        return self.widget._repr_mimebundle_() | {"text/plain": repr(self), "text/html": page}
