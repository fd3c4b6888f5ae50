"""An exercise is declared once: its cases, how a result is judged, and its known mistakes."""

import copy
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.exercises.framework.judging import ATOL, RTOL, Score, require_close

Function = Callable[..., Any]
# It is shown a `Trial`, which is built on this module.
Recogniser = Callable[[Any], bool]


@dataclass(frozen=True)
class Lesson:
    """The lecture section that helps with an exercise or a mistake."""

    lecture: int
    section: str

    def __str__(self) -> str:
        return f'See lecture {self.lecture}, "{self.section}".'


class Case:
    """One call of the student's function.

    `description` completes the sentence "It fails on ...", and is all that a student learns of a
    hidden case. Failing only `edge` cases, which include integer arrays, costs half the points.
    """

    def __init__(self, description: str, *args: Any, edge: bool = False) -> None:
        self.description = description
        self.args = args
        self.edge = edge
        self._results: dict[Function, Any] = {}

    def result_of(self, function: Function) -> Any:
        """What the reference or a known mistake returns. A grader needs it for every student."""
        if function not in self._results:
            self._results[function] = function(*copy.deepcopy(self.args))
        return self._results[function]


CaseMaker = Callable[[np.random.Generator], Iterable[Case]]


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, and what to tell the student whose results match it."""

    id: str
    message: str
    lesson: Lesson
    wrong: Function
    recognise: Recogniser | None
    variants: list[Function] = field(default_factory=list, compare=False)


@dataclass(eq=False)
class Exercise:
    """A function that students write.

    `reference` is a right answer, and `cases(rng)` yields the visible cases, smallest first.
    A result must equal the reference's within `rtol` and `atol`. Where several results are right,
    `judge(result, *args)` tests the defining property instead and raises `Wrong`; it may return
    a remark to show with a pass. `time_factor` multiplies the time allowed for a call.
    What no single random result can show, `judge_draws(call)` tests by calling an answer that has
    passed every case many times; it raises `Wrong`, which costs half the points.
    What shows only across cases, `review(trials, call)` tests; it returns the trials that count.
    An answer that fails only through a wrong answer to an exercise that it `builds_on` is judged
    again with that one's reference. List only exercises that leave this one's idea to the student.
    """

    name: str
    points: float
    reference: Function
    cases: CaseMaker
    lesson: Lesson
    judge: Callable[..., str | Score | None] | None = None
    rtol: float = RTOL
    atol: float = ATOL
    time_factor: float = 1.0
    judge_draws: Callable[[Function], None] | None = None
    builds_on: Sequence["Exercise"] = ()
    review: Callable[[list[Any], Function], list[Any]] | None = None
    mistakes: list[Mistake] = field(default_factory=list, init=False)

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    @property
    def foundations(self) -> list["Exercise"]:
        """What it builds on, directly or not, from the bottom up."""
        return list(dict.fromkeys(e for b in self.builds_on for e in [*b.foundations, b]))

    def require_right(self, result: Any, case: Case) -> str | Score | None:
        """Raise `Wrong` unless `result` is a right answer for this case."""
        if self.judge is not None:
            return self.judge(result, *copy.deepcopy(case.args))
        require_close(result, case.result_of(self.reference), rtol=self.rtol, atol=self.atol)
        return None

    def mistake(
        self,
        id: str,
        message: str,
        *,
        lesson: Lesson | None = None,
        recognise: Recogniser | None = None,
    ) -> Callable[[Function], Function]:
        """Declare the decorated function as a known mistake.

        `message` continues a sentence that starts with the function's name. The mistake is named
        when the student's results equal the decorated function's. Where two answers with the same
        mistake give different results (random, iterative or unstable ones), pass `recognise`,
        which must hold for every failed trial.
        """

        def declare(wrong: Function) -> Function:
            self.mistakes.append(Mistake(id, message, lesson or self.lesson, wrong, recognise))
            return wrong

        return declare

    def variant(self, id: str) -> Callable[[Function], None]:
        """Declare the decorated function as a form of the mistake `id` that has other results."""
        return {mistake.id: mistake for mistake in self.mistakes}[id].variants.append
