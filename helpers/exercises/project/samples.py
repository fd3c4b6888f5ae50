"""The events that a selector is trained on, and the fresh ones that it is scored on."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from helpers.exercises import Case

# With fewer than about 15,000 validation events, the highest validated AMS now and then belongs to
# a few lucky events, and a sound method drops two tiers. A fifth of this sample is more than that.
TRAINING_EVENTS = 100_000
# Another size, so that labels for the training events cannot pass for an answer.
SCORING_EVENTS = 120_000

# A judge sees only a case's arguments, and so does the answer. The scoring seed must not follow
# from them, so it waits here, under a digest of the training weights.
_scoring_seeds: dict[bytes, int] = {}


class Events(NamedTuple):
    X: ndarray
    y: ndarray
    weights: ndarray


def selection_case(description: str, rng: np.random.Generator, *, secret: str) -> Case:
    """A case for `train_selector`. Neither of its two samples can be made without `secret`."""
    draw = rng.integers(2**63)
    training_seed, scoring_seed = (
        int.from_bytes(hashlib.sha256(f"{purpose} {draw} {secret}".encode()).digest())
        for purpose in ("training", "scoring")
    )
    training = _simulate(TRAINING_EVENTS, training_seed)
    _scoring_seeds[_digest(training.weights)] = scoring_seed
    return Case(description, *training)


def scoring_events(training_weights: ndarray) -> Events:
    """The fresh events of the `selection_case` that has these training weights."""
    return _simulate(SCORING_EVENTS, _scoring_seeds[_digest(training_weights)])


def _digest(weights: ndarray) -> bytes:
    return hashlib.sha256(weights.tobytes()).digest()


# Room for the visible case and two hidden ones, at about 25 MB a case.
@lru_cache(maxsize=6)
def _simulate(n: int, seed: int) -> Events:
    # Imported late, since it brings pandas and every `check` imports this package.
    from helpers.data import higgs_arrays, simulate_higgs

    return Events(*higgs_arrays(simulate_higgs(n, seed)))
