"""What every iterative solver returns."""

from dataclasses import dataclass, field
from typing import Literal

from helpers._arguments import Array

Status = Literal["converged", "step limit", "diverged"]


@dataclass(frozen=True, eq=False)
class Result:
    """Where a solver stopped, and why."""

    w: Array
    """The last iterate. It is finite even after divergence."""
    value: float
    """The objective at w."""
    status: Status
    """A run has "diverged" if w ran away, or if it ended well above its first objective."""
    n_steps: int
    passes: float
    """The cost: how many times the solver read the data, not counting its stopping tests."""
    path: Array = field(repr=False)
    """With `keep_path=True`, every iterate, one a row: shape (n_steps + 1, d). Otherwise only w."""
    path_passes: Array = field(repr=False)
    """The cost of reaching each row of the path."""
    gap: float | None = None
    """From `interior_point`, the duality gap: value is at most this far above the minimum."""

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def diverged(self) -> bool:
        return self.status == "diverged"
