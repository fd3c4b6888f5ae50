"""The controls that a demo can declare. Each offers a list of values, its stops."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# Far more than a slider has pixels. A finer control takes longer steps.
_MOST_STOPS = 2000


class _Control:
    label: str
    value: Any

    def stops(self, stride: int = 1) -> list[Any]:
        raise NotImplementedError

    def recorded_stops(self, stride: int) -> list[Any]:
        return self.stops(stride)

    def extremes(self) -> list[Any]:
        return self.stops()

    def sample(self, rng: np.random.Generator) -> Any:
        stops = self.stops()
        return stops[int(rng.integers(len(stops)))]

    def text(self, value: Any) -> str:
        return str(value)

    def describe(self, stops: Sequence[Any]) -> dict[str, Any]:
        """For the player."""
        texts = [self.text(value) for value in stops]
        return {"label": self.label, "texts": texts, "opening": stops.index(self.value)}


@dataclass(frozen=True)
class _Range(_Control):
    label: str
    low: float
    high: float
    value: float
    step: float
    # The values for the site to offer, in place of evenly spaced ones.
    recorded: Sequence[float] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError(f"{self.label}: low ({self.low}) must be below high ({self.high}).")
        if not self.step > 0:
            raise ValueError(f"{self.label}: the step must be above 0, not {self.step}.")
        for value in (self.value, *self.recorded):
            self.check(value)

    def check(self, value: Any) -> None:
        # The slack admits an end of a log slider that has been through 10**log10(x).
        slack = 1e-9
        if not self.low - slack * abs(self.low) <= value <= self.high + slack * abs(self.high):
            raise ValueError(f"{self.label} runs from {self.low} to {self.high}, not to {value}.")

    def extremes(self) -> list[Any]:
        return [self.low, self.high]

    def stops(self, stride: int = 1) -> list[Any]:
        """The ends, the opening value, and every `stride`th step, chosen to be round numbers."""
        last = self._steps_to(self.high)
        stride = max(stride, math.ceil(last / _MOST_STOPS))
        landmarks = {self._typed(value) for value in (self.low, self.high, self.value)}
        taken = [self._steps_to(value) for value in landmarks]
        steps = range(round(self._steps_to(self._origin)) % stride, int(last + 1e-9) + 1, stride)
        apart = (k for k in steps if all(abs(k - other) > 0.3 for other in taken))
        return sorted(landmarks | {self._typed(self._after(k)) for k in apart})

    def recorded_stops(self, stride: int) -> list[Any]:
        chosen = {self._typed(value) for value in (self.value, *self.recorded)}
        return sorted(chosen) if self.recorded else self.stops(stride)

    def describe(self, stops: Sequence[Any]) -> dict[str, Any]:
        return super().describe(stops) | {"kind": "range", "values": list(stops)}

    @property
    def _origin(self) -> float:
        return 0

    def _steps_to(self, value: float) -> float:
        return (value - self.low) / self.step

    def _after(self, steps: int) -> float:
        return round(self.low + self.step * steps, 12) + 0.0

    def _typed(self, value: float) -> float:
        return float(value)


@dataclass(frozen=True)
class Slider(_Range):
    """A number from `low` to `high` that opens at `value`."""

    step: float = 0.01

    def text(self, value: Any) -> str:
        """With the step's decimals, and more if the value needs them."""
        decimals = max(len(f"{v:.8f}".rstrip("0").partition(".")[2]) for v in (self.step, value))
        return f"{value:.{decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class LogSlider(_Range):
    """A positive number on a logarithmic scale; `step` is in powers of ten."""

    step: float = 0.05

    def __post_init__(self) -> None:
        if self.low <= 0:
            raise ValueError(f"{self.label}: a log slider needs low > 0, not {self.low}.")
        super().__post_init__()

    def text(self, value: Any) -> str:
        return f"{float(f'{value:.3g}'):g}"

    @property
    def _origin(self) -> float:
        return 1

    def _steps_to(self, value: float) -> float:
        return math.log10(value / self.low) / self.step

    def _after(self, steps: int) -> float:
        return float(f"{self.low * 10 ** (self.step * steps):.12g}")


@dataclass(frozen=True)
class Integer(_Range):
    """A whole number from `low` to `high`, both included."""

    step: int = 1

    def check(self, value: Any) -> None:
        super().check(value)
        if not isinstance(value, int | np.integer):
            raise ValueError(f"{self.label} takes a whole number, not {value!r}.")

    def stops(self, stride: int = 1) -> list[Any]:
        """`high` is one only if the steps reach it, since a demo may know no other values."""
        on_steps = (v for v in super().stops(stride) if (v - self.low) % self.step == 0)
        return sorted({*on_steps, int(self.value)})

    def _typed(self, value: float) -> int:
        return int(value)


@dataclass(frozen=True)
class Play(Integer):
    """A position along a path, with a button that plays it at one step every `interval` ms."""

    interval: int = 80

    def describe(self, stops: Sequence[Any]) -> dict[str, Any]:
        return super().describe(stops) | {"interval": self.interval / self.step}


@dataclass(frozen=True)
class Choice(_Control):
    """One of a few words or numbers. It opens at `value`, or at the first option."""

    label: str
    options: Sequence[Any]
    value: Any = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", tuple(self.options))
        if len(self.options) < 2:
            raise ValueError(f"{self.label}: a choice needs at least two options.")
        if self.value is None:
            object.__setattr__(self, "value", self.options[0])
        self.check(self.value)

    def check(self, value: Any) -> None:
        if value not in self.options:
            raise ValueError(f"{self.label} is one of {list(self.options)}, not {value!r}.")

    def stops(self, stride: int = 1) -> list[Any]:
        return list(self.options)

    def describe(self, stops: Sequence[Any]) -> dict[str, Any]:
        return super().describe(stops) | {"kind": "choice"}


@dataclass(frozen=True)
class Toggle(_Control):
    """A box to tick."""

    label: str
    value: bool = False

    def check(self, value: Any) -> None:
        if not isinstance(value, bool):
            raise ValueError(f"{self.label} is True or False, not {value!r}.")

    def stops(self, stride: int = 1) -> list[Any]:
        return [False, True]

    def text(self, value: Any) -> str:
        return "yes" if value else "no"

    def describe(self, stops: Sequence[Any]) -> dict[str, Any]:
        return super().describe(stops) | {"kind": "toggle"}


Control = Slider | LogSlider | Integer | Choice | Toggle
