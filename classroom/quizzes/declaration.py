"""A question is a function that draws numbers for an exercise, and words the task."""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from classroom.quizzes.printed_numbers import Style, exact


class Ask:
    """One set of numbers: the task in Markdown, and the arguments of the exercise's function.

    `part` picks what is asked for from that function's result.
    """

    def __init__(self, text: str, *args: Any, part: Callable[[Any], Any] | None = None) -> None:
        self.text = text
        self.args = args
        self.part = part or (lambda result: result)


# It returns None for numbers that do not suit, and is then called again.
Draw = Callable[[np.random.Generator], Ask | None]


@dataclass(frozen=True, eq=False)
class Question:
    exercise: str
    draw: Draw

    @property
    def name(self) -> str:
        return self.draw.__name__

    @property
    def working(self) -> str:
        """How to find the right answer."""
        return " ".join((inspect.getdoc(self.draw) or "").split())


@dataclass(frozen=True, eq=False)
class Calculation(Question):
    mistakes: Sequence[str] | None
    style: Style
    choices: int


@dataclass(frozen=True, eq=False)
class WrongLine(Question):
    code: str
    faults: Mapping[str, tuple[str, str]]


def calculation(
    exercise: str, mistakes: Sequence[str] | None = None, *, style: Style = exact, choices: int = 4
) -> Callable[[Draw], Calculation]:
    """Ask for the result. The wrong choices come from these `mistakes`, or from any."""
    if not 2 <= choices <= 6:
        raise ValueError("a question has 2 to 6 choices")
    return lambda draw: Calculation(exercise, draw, mistakes, style, choices)


def wrong_line(
    exercise: str, code: str, faults: Mapping[str, tuple[str, str]]
) -> Callable[[Draw], WrongLine]:
    """Ask which line of a function is wrong.

    `code` defines the exercise's function rightly. For a mistake's id, `faults` gives a piece of
    one line, and what replaces it to make that mistake. The lines with a fault are the choices.
    The task's text is continued with the two results, such as "2.5 instead of 3."
    """
    code = textwrap.dedent(code).strip()
    for mistake, (right, wrong) in faults.items():
        if code.count(right) != 1 or "\n" in right + wrong:
            raise ValueError(f"for {mistake}, {right!r} must occur once in the code, in one line")
    return lambda draw: WrongLine(exercise, draw, code, faults)
