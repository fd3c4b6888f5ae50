"""The controls that a demo can declare. Each describes itself and can build its widget."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np

_SLIDER_WIDTH = "440px"


def _look(label: str, width: str = _SLIDER_WIDTH) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": width},
    }


@dataclass(frozen=True)
class _Range:
    label: str
    low: float
    high: float
    value: float

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise ValueError(f"{self.label}: low ({self.low}) must be below high ({self.high}).")
        self.check(self.value)

    def check(self, value: Any) -> None:
        # The slack admits an end of a log slider that has been through 10**log10(x).
        slack = 1e-9
        if not self.low - slack * abs(self.low) <= value <= self.high + slack * abs(self.high):
            raise ValueError(f"{self.label} runs from {self.low} to {self.high}, not to {value}.")

    def extremes(self) -> list[Any]:
        return [self.low, self.high]

    def text(self, value: Any) -> str:
        return f"{value:.4g}"


@dataclass(frozen=True)
class Slider(_Range):
    """A number from `low` to `high` that opens at `value`."""

    step: float = 0.01

    def sample(self, rng: np.random.Generator) -> float:
        steps = int((self.high - self.low) / self.step + 1e-9)
        return round(self.low + self.step * int(rng.integers(steps + 1)), 12)

    def widget(self) -> widgets.Widget:
        decimals = len(f"{self.step:.10f}".rstrip("0").partition(".")[2])
        return widgets.FloatSlider(
            self.value,
            min=self.low,
            max=self.high,
            step=self.step,
            readout_format=f".{decimals}f",
            **_look(self.label),
        )


@dataclass(frozen=True)
class LogSlider(_Range):
    """A positive number on a logarithmic scale; `step` is in powers of ten."""

    step: float = 0.05

    def __post_init__(self) -> None:
        if self.low <= 0:
            raise ValueError(f"{self.label}: a log slider needs low > 0, not {self.low}.")
        super().__post_init__()

    def sample(self, rng: np.random.Generator) -> float:
        steps = int(math.log10(self.high / self.low) / self.step + 1e-9)
        return self.low * 10 ** (self.step * int(rng.integers(steps + 1)))

    def widget(self) -> widgets.Widget:
        return widgets.FloatLogSlider(
            self.value,
            min=math.log10(self.low),
            max=math.log10(self.high),
            step=self.step,
            readout_format=".3g",
            **_look(self.label),
        )


@dataclass(frozen=True)
class Integer(_Range):
    """A whole number from `low` to `high`, both included."""

    step: int = 1

    def check(self, value: Any) -> None:
        super().check(value)
        if not isinstance(value, int | np.integer):
            raise ValueError(f"{self.label} takes a whole number, not {value!r}.")

    def sample(self, rng: np.random.Generator) -> int:
        return int(self.low + self.step * rng.integers(int(self.high - self.low) // self.step + 1))

    def text(self, value: Any) -> str:
        return str(value)

    def widget(self) -> widgets.Widget:
        return widgets.IntSlider(
            self.value, min=self.low, max=self.high, step=self.step, **_look(self.label)
        )


@dataclass(frozen=True)
class Play(Integer):
    """A position along a path, with buttons that play it at one step every `interval` ms."""

    interval: int = 80

    def player(self) -> widgets.Play:
        return widgets.Play(
            self.value,
            min=self.low,
            max=self.high,
            step=self.step,
            interval=self.interval,
            show_repeat=False,
            layout={"width": "auto"},
        )


@dataclass(frozen=True)
class Choice:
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

    def extremes(self) -> list[Any]:
        return list(self.options)

    def sample(self, rng: np.random.Generator) -> Any:
        return self.options[int(rng.integers(len(self.options)))]

    def text(self, value: Any) -> str:
        return str(value)

    def widget(self) -> widgets.Widget:
        return widgets.Dropdown(options=self.options, value=self.value, **_look(self.label, "auto"))


@dataclass(frozen=True)
class Toggle:
    """A box to tick."""

    label: str
    value: bool = False

    def check(self, value: Any) -> None:
        if not isinstance(value, bool):
            raise ValueError(f"{self.label} is True or False, not {value!r}.")

    def extremes(self) -> list[Any]:
        return [False, True]

    def sample(self, rng: np.random.Generator) -> bool:
        return bool(rng.integers(2))

    def text(self, value: Any) -> str:
        return "yes" if value else "no"

    def widget(self) -> widgets.Widget:
        return widgets.Checkbox(self.value, indent=False, **_look(self.label, "auto"))


Control = Slider | LogSlider | Integer | Choice | Toggle
