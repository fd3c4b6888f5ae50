"""All the forms of one question, from which each student's is picked.

The reference computes each right answer, and a named mistake each wrong one.
"""

import copy
import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from classroom.gradebook.quizzes import Choice, Item
from classroom.quizzes.balancing import balanced, places_of_first
from classroom.quizzes.declaration import Ask, Calculation, Question, WrongLine
from classroom.quizzes.printed_numbers import exact, printed, rounded
from helpers.exercises import Case, Exercise, Wrong
from helpers.exercises.framework.declaration import Mistake

_TRIES_A_SET = 20
_MOST_MISTAKES = 12
_CUES = ("value", "size", "length", "roundness", "likeness to the other choices")


class Unfit(Exception):
    """Why no quiz can be made from a question."""


@dataclass(frozen=True)
class Pool:
    """`forms` are items with all their usable choices, the right one first unless `is_ordered`."""

    forms: Sequence[Item]
    # A row for each way to print it: the form, then which of its choices.
    ways: ndarray
    weights: ndarray
    is_ordered: bool = False
    # The cue that helps a guesser most, and how often they are then right.
    best_guess: tuple[str, float] = ("", 0.0)

    @cached_property
    def _limits(self) -> ndarray:
        return np.cumsum(self.weights)[:-1]

    def pick(self, seed: int) -> Item:
        rng = np.random.default_rng(seed)
        form, *chosen = self.ways[np.searchsorted(self._limits, rng.random())]
        item = self.forms[form]
        order = chosen if self.is_ordered else rng.permutation(chosen)
        return replace(item, choices=tuple(item.choices[place] for place in order))


def pool_of(
    question: Question, exercise: Exercise, seed: int, sets: int, avoid: Collection[str] = ()
) -> Pool:
    """Up to `sets` sets of numbers. No form has a text that is in `avoid`."""
    asks = _asks(question, np.random.default_rng(seed), sets * _TRIES_A_SET)
    with np.errstate(all="ignore"):
        if isinstance(question, WrongLine):
            return _line_pool(question, exercise, asks, sets, avoid)
        assert isinstance(question, Calculation)
        return _calculation_pool(question, exercise, asks, sets, avoid)


def _asks(question: Question, rng: np.random.Generator, tries: int) -> Iterator[Ask]:
    seen = set()
    for _ in range(tries):
        ask = question.draw(rng)
        if not isinstance(ask, Ask | None):
            raise Unfit("its function must return Ask(text, arguments…)")
        if ask and ask.text not in seen:
            seen.add(ask.text)
            yield ask


def _named(exercise: Exercise, ids: Collection[str]) -> list[Mistake]:
    known = {mistake.id: mistake for mistake in exercise.mistakes}
    for unknown in sorted(set(ids) - known.keys()):
        raise Unfit(f"{exercise.name} has no mistake {unknown!r}. It has: {', '.join(known)}")
    return [known[id] for id in ids]


def _result(function: Callable[..., Any], ask: Ask) -> Any:
    return function(*copy.deepcopy(ask.args))


def _asked(result: Any, ask: Ask) -> ndarray:
    return np.asarray(ask.part(result), dtype=float)


def _wrong_value(exercise: Exercise, mistake: Mistake, ask: Ask) -> ndarray | None:
    """None if the mistake gives no number here, or one of several right results."""
    with suppress(Exception):
        result = _result(mistake.wrong, ask)
        if exercise.judge is not None:
            with suppress(Wrong):
                exercise.require_right(result, Case("", *ask.args))
                return None
        return _asked(result, ask)
    return None


def _wrong_choice(text: str, lead: str, exercise: Exercise, mistake: Mistake) -> Choice:
    fault = f"`{exercise.name}` {mistake.message}"
    return Choice(text, False, f"{lead} {fault}", mistake.id, fault, str(mistake.lesson))


def _calculation_pool(
    question: Calculation,
    exercise: Exercise,
    asks: Iterator[Ask],
    sets: int,
    avoid: Collection[str],
) -> Pool:
    ids = question.mistakes
    mistakes = exercise.mistakes if ids is None else _named(exercise, ids)
    if not mistakes:
        raise Unfit(f"{exercise.name} has no named mistake to make a wrong choice from")
    count = min(question.choices, 1 + len(mistakes))
    forms: list[Item] = []
    ways, cues, shares = [], [], []
    for ask in (ask for ask in asks if ask.text not in avoid):
        choices, values = _choices(question, exercise, mistakes, ask)
        if len(choices) < count:
            continue
        wrong = itertools.combinations(range(1, min(len(choices), 1 + _MOST_MISTAKES)), count - 1)
        chosen = np.array([(0, *places) for places in wrong])
        ways.append(np.insert(chosen, 0, len(forms), axis=1))
        cues.append(_cues([choice.text for choice in choices], values, chosen))
        shares.append(np.full(len(chosen), 1 / len(chosen)))
        forms.append(Item(question.name, exercise.name, ask.text, choices))
        if len(forms) == sets:
            break
    if not forms:
        raise Unfit(
            f"none of its numbers give {count} different choices that can be printed. Give it "
            "fewer `choices`, other numbers, or `style=rounded`"
        )
    places = places_of_first(np.concatenate(cues))
    weights = balanced(places, np.concatenate(shares))
    odds = np.tensordot(weights, places, 1).max(axis=0)
    best_guess = (_CUES[int(odds.argmax())], float(odds.max()))
    return Pool(forms, np.concatenate(ways), weights, best_guess=best_guess)


def _choices(
    question: Calculation, exercise: Exercise, mistakes: Sequence[Mistake], ask: Ask
) -> tuple[tuple[Choice, ...], ndarray]:
    """The right choice, then each wrong one that only one mistake explains; and their values."""
    right = _asked(_result(exercise.reference, ask), ask)
    if (key := printed(right, question.style)) is None:
        return (), right
    found = [
        (text, value, mistake)
        for mistake in mistakes
        if (value := _wrong_value(exercise, mistake, ask)) is not None
        and value.shape == right.shape
        and (text := printed(value, question.style))
    ]
    counts = Counter([key, *(text for text, _, _ in found)])
    found = [wrong for wrong in found if counts[wrong[0]] == 1]
    wrong = (_wrong_choice(text, "This is the answer if", exercise, m) for text, _, m in found)
    choices = (Choice(key, True, question.working, lesson=str(exercise.lesson)), *wrong)
    values = np.array([right, *(value for _, value, _ in found)])
    return choices, values.reshape(len(choices), -1).round(6)


def _cues(texts: Sequence[str], values: ndarray, chosen: ndarray) -> ndarray:
    """What a student can see of each choice without working. Shape (sets, choices, cues)."""
    sizes = np.abs(values)
    order = np.unique(values, axis=0, return_inverse=True)[1].ravel()
    digits = [_digits_after_the_whole(text) for text in texts]
    alone = np.column_stack([order, sizes.sum(axis=1).round(6), list(map(len, texts)), digits])
    # Wrong choices tend to be the right one with a sign, a factor of 2 or one entry changed.
    alike = sum(np.abs(sizes[:, None] - k * sizes) < 1e-5 for k in (0.5, 1, 2)) > 0
    likeness = np.sum(alike, axis=2)[chosen[:, :, None], chosen[:, None, :]] * ~np.eye(
        chosen.shape[1], dtype=bool
    )
    return np.dstack([alone[chosen], likeness.sum(axis=2)])


def _digits_after_the_whole(text: str) -> int:
    """The decimals, or the digits of the denominator."""
    entries = text.strip("()").replace("/", "./").split(", ")
    return sum(len(entry.partition(".")[2].rstrip("0")) for entry in entries)


def _line_pool(
    question: WrongLine, exercise: Exercise, asks: Iterator[Ask], sets: int, avoid: Collection[str]
) -> Pool:
    """Each numbered line is the wrong one equally often."""
    code, faults = question.code, question.faults
    rows = {id: code[: code.index(piece)].count("\n") for id, (piece, _) in faults.items()}
    numbers = {row: number for number, row in enumerate(sorted(set(rows.values())), start=1)}
    if len(numbers) < 2:
        raise Unfit("its faults must lie in at least two lines")
    sound = _defined(code, exercise.name)
    spoilt = {id: _defined(code.replace(*faults[id]), exercise.name) for id in faults}
    forms: list[Item] = []
    lines: list[int] = []
    for ask, mistake in zip(asks, itertools.cycle(_named(exercise, faults))):
        right = _asked(_result(exercise.reference, ask), ask)
        if not _same(_asked(_result(sound, ask), ask), right):
            raise Unfit(f"its code does not give the reference's result for: {ask.text}")
        wrong = _wrong_value(exercise, mistake, ask)
        if wrong is None or None in (_told(wrong), _told(right)) or _told(wrong) == _told(right):
            continue
        if not _same(_asked(_result(spoilt[mistake.id], ask), ask), wrong):
            raise Unfit(f"its fault does not give the result of {mistake.id} for: {ask.text}")
        listing = "\n".join(
            f"{numbers.get(row, ' ')}  {line}"
            for row, line in enumerate(code.replace(*faults[mistake.id]).splitlines())
        )
        text = (
            f"{ask.text} {_told(wrong)} instead of {_told(right)}. Which numbered line is "
            f"wrong?\n\n```\n{listing}\n```"
        )
        number = numbers[rows[mistake.id]]
        mended = f"Line {number} should be `{code.splitlines()[rows[mistake.id]].strip()}`."
        miss = _wrong_choice("", f"{mended} As printed,", exercise, mistake)
        choices = tuple(
            Choice(f"line {n}", True, miss.explanation, lesson=miss.lesson)
            if n == number
            else replace(miss, text=f"line {n}")
            for n in numbers.values()
        )
        if text not in avoid:
            forms.append(Item(question.name, exercise.name, text, choices))
            lines.append(number)
        if len(forms) >= sets and len(set(lines)) == len(numbers):
            break
    for number in sorted(set(numbers.values()) - set(lines)):
        raise Unfit(f"none of its numbers show a fault of line {number} in the result")
    ways = np.array([(form, *range(len(numbers))) for form in range(len(forms))])
    return Pool(forms, ways, 1 / np.bincount(lines)[lines] / len(numbers), is_ordered=True)


def _defined(code: str, name: str) -> Callable[..., Any]:
    variables: dict[str, Any] = {"np": np}
    exec(compile(code, "<question>", "exec"), variables)
    if name not in variables:
        raise Unfit(f"its code must define {name}")
    return variables[name]


def _same(values: ndarray, others: ndarray) -> bool:
    return values.shape == others.shape and np.allclose(values, others)


def _told(values: ndarray) -> str | None:
    return printed(values, lambda value: exact(value) or rounded(value))
