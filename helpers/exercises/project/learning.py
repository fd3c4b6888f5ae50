"""Whether a selector depends on its training events. The AMS cannot tell: fixed cuts reach 3."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from helpers.exercises import Trial
from helpers.exercises.framework.observing import CallFailed
from helpers.exercises.project.samples import scoring_events

EVENTS_COMPARED = 20_000


def learns(trials: Sequence[Trial], train: Callable[..., Any]) -> bool:
    """Whether other training events give another selection. A failure leaves that possible."""
    events = scoring_events(trials[-1].args[2]).X[:EVENTS_COMPARED]
    try:
        labels = trials[-1].result(events)
        return any(
            not callable(other) or not np.array_equal(other(events), labels)
            for other in _other_selectors(trials, train)
        )
    except CallFailed:
        return True


def _other_selectors(trials: Sequence[Trial], train: Callable[..., Any]) -> Iterator[Any]:
    """Those already trained come first, so grading seldom has to train another."""
    yield from (trial.result for trial in trials[:-1])
    # A search over a few round cuts finds the same ones in every sample, until the sample changes.
    X, y, weights = trials[-1].args
    yield train(X, y[::-1].copy(), weights[::-1].copy())
    yield train(np.where(X > 0, X / 2, X), y, weights)
