"""Judges the answers of one notebook, so that a slip in one costs its points only once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from helpers.exercises.framework.declaration import Exercise
from helpers.exercises.framework.verdict import Verdict


class Examiner(ABC):
    def __init__(self) -> None:
        # None while it is being judged.
        self._as_written: dict[str, Verdict | None] = {}

    @abstractmethod
    def assess(self, exercise: Exercise, supplied: Sequence[Exercise]) -> Verdict:
        """Judge an answer, with right functions in place of the answers to `supplied`."""

    def as_written(self, exercise: Exercise) -> Verdict:
        if (verdict := self._as_written.setdefault(exercise.name)) is None:
            verdict = self._as_written[exercise.name] = self.assess(exercise, ())
        return verdict

    def earns_nothing(self, exercise: Exercise) -> bool:
        """Not so for one that is being judged, which answers that call each other ask about."""
        is_being_judged = self._as_written.get(exercise.name, False) is None
        return not is_being_judged and self.as_written(exercise).points == 0

    def verdict(self, exercise: Exercise) -> Verdict:
        first = self.as_written(exercise)
        if first.state == "right" or not first.is_attempt:
            return first
        earlier = {other: self.as_written(other) for other in exercise.foundations}
        wrong = [other for other, v in earlier.items() if v.state != "right" and v.is_attempt]
        if not wrong:
            return first
        again = self.assess(exercise, wrong)
        if (again.points, again.fingerprint) == (first.points, first.fingerprint):
            return first
        # One that is wrong only through another needs no mending of its own.
        causes = [other.name for other in wrong if self.verdict(other).state != "right"]
        return _once_mended(again, causes) if again.points >= first.points else first


def not_defined(exercise: Exercise, cause: str = "") -> Verdict:
    advice = cause or "Run its cell, and mend any error there."
    message = f"`{exercise.name}` is not defined as a function. {advice}"
    return Verdict(exercise.name, 0.0, exercise.points, "not-defined", message)


def _once_mended(verdict: Verdict, names: Sequence[str]) -> Verdict:
    listed = " and ".join(f"`{name}`" for name in names)
    condition = f"once {listed} {'is' if len(names) == 1 else 'are'} mended"
    if verdict.state == "right":
        message = f"`{verdict.exercise}` is right, {condition}. That slip costs you nothing here."
    else:
        message = f"Even {condition}, {verdict.message}"
    return replace(verdict, message=message)
