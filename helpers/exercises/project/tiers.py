"""How a selection is scored. `python -m benchmarks.project_tiers` measures the baselines."""

from typing import NamedTuple

from numpy import ndarray

from helpers import metrics
from helpers.exercises.project.samples import Events


class Tier(NamedTuple):
    least_ams: float
    share: float
    name: str


# Each bar lies in a gap between baselines: selecting everything scores 1.08, plain logistic
# regressions 1.8 to 1.9, and those with a feature for the mass peak and a validated threshold
# 2.8 to 3.3.
TIERS = (
    Tier(0.0, 0.0, "no real gain over selecting everything"),
    Tier(1.2, 1 / 3, "better than selecting everything"),
    Tier(1.65, 2 / 3, "a match for a plain logistic regression"),
    Tier(2.5, 1.0, "a match for engineered features with a validated threshold"),
)
# The most that a rule earns if it learns nothing from its training events.
FIXED_RULE_SHARE = TIERS[-2].share


def tier_of(ams: float) -> Tier:
    return max(tier for tier in TIERS if ams >= tier.least_ams)


class Selection(NamedTuple):
    """The expected signal s and background b that are kept, and the share of the rows."""

    s: float
    b: float
    share_of_rows: float

    @classmethod
    def of(cls, selected: ndarray, events: Events) -> "Selection":
        s, b = (events.weights[selected & (events.y == label)].sum() for label in (1, -1))
        return cls(float(s), float(b), float(selected.mean()))

    @property
    def ams(self) -> float:
        return float(metrics.ams(self.s, self.b))
