"""Where slip days and dropped marks help a student most. The two are chosen together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

# By part, the slip days that it takes, or None if it is dropped.
Use = dict[str, int | None]
# What a use is worth, and that use.
_Best = tuple[Fraction, Use]


@dataclass(frozen=True)
class Candidate:
    weight: Fraction
    # The share of its points that it earns with no slip day, with one, and so on.
    shares: Sequence[Fraction]


@dataclass(frozen=True)
class Choice:
    """It adds `weight` times the weighted mean of the candidates that are not dropped."""

    weight: Fraction
    candidates: Mapping[str, Candidate]
    drops: int


def best_use(choices: Sequence[Choice], slip_days: int) -> Use:
    """The use with the highest total, and of several such the one with the fewest slip days."""
    by_days: dict[int, _Best] = {0: (Fraction(), {})}
    for choice in choices:
        before, by_days = by_days, {}
        for days, (value, use) in _best_by_days(choice, slip_days).items():
            for spent, (total, so_far) in before.items():
                if spent + days <= slip_days:
                    _offer(by_days, spent + days, total + value, so_far | use)
    return by_days[max(by_days, key=lambda days: (by_days[days][0], -days))][1]


def _best_by_days(choice: Choice, slip_days: int) -> dict[int, _Best]:
    """Of two means over the same weight, the one with the larger sum is the better.

    So it is enough to keep the largest sum for each count of drops, slip days and weight.
    """
    sums: dict[tuple[int, int, Fraction], _Best] = {(0, 0, Fraction()): (Fraction(), {})}
    for name, candidate in choice.candidates.items():
        before, sums = sums, {}
        for (dropped, spent, weight), (total, use) in before.items():
            if dropped < choice.drops:
                _offer(sums, (dropped + 1, spent, weight), total, use | {name: None})
            for days, share in enumerate(candidate.shares[: slip_days - spent + 1]):
                state = dropped, spent + days, weight + candidate.weight
                _offer(sums, state, total + candidate.weight * share, use | {name: days})
    best: dict[int, _Best] = {}
    for (dropped, spent, weight), (total, use) in sums.items():
        if dropped == choice.drops:
            _offer(best, spent, choice.weight * total / weight, use)
    return best


def _offer(best: dict[Any, _Best], state: Any, value: Fraction, use: Use) -> None:
    if state not in best or value > best[state][0]:
        best[state] = value, use
