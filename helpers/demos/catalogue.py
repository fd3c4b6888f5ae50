"""Finds every lecture's demos and quizzes, so that tests and benchmarks need no list of them."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from typing import Any, get_type_hints

import helpers.demos
from helpers.demos.framework.live import LiveFigure
from helpers.demos.framework.quiz import Quiz

__all__ = ["demos", "extreme_settings", "quizzes", "select"]


def _packages() -> list[str]:
    return [found.name for found in pkgutil.iter_modules(helpers.demos.__path__) if found.ispkg]


def _returning(kind: type, packages: Sequence[str]) -> dict[str, Any]:
    functions = {}
    for package in packages or _packages():
        module = importlib.import_module(f"helpers.demos.{package}")
        for name in getattr(module, "__all__", ()):
            item = getattr(module, name)
            if inspect.isfunction(item) and get_type_hints(item).get("return") is kind:
                functions[f"{package}.{name}"] = item
    return functions


def demos(*packages: str) -> dict[str, Callable[[], LiveFigure]]:
    """The exported functions that return a `LiveFigure`, by "subpackage.function"."""
    return _returning(LiveFigure, packages)


def quizzes(*packages: str) -> dict[str, Callable[[], Quiz]]:
    """The exported functions that return a `Quiz`, by "subpackage.function"."""
    return _returning(Quiz, packages)


def select(names: Sequence[str]) -> dict[str, Callable[[], LiveFigure]]:
    """The demos named by "subpackage" or "subpackage.function"; all of them if none is named."""
    chosen = {} if names else demos()
    for name in names:
        package = name.partition(".")[0]
        if package not in _packages():
            raise ValueError(f"No subpackage {package!r}; there are {', '.join(_packages())}.")
        found = demos(package)
        if name != package and name not in found:
            raise ValueError(f"No demo {name!r}; there are {', '.join(found)}.")
        chosen |= found if name == package else {name: found[name]}
    return chosen


def extreme_settings(live: LiveFigure) -> list[dict[str, Any]]:
    """Each control alone at each of its extremes, then all at their first and all at their last."""
    ends = {name: control.extremes() for name, control in live.controls.items()}
    alone = [
        {name: value}
        for name, values in ends.items()
        for value in values
        if value != live.controls[name].value
    ]
    together = [{name: values[end] for name, values in ends.items()} for end in (0, -1)]
    return alone + together if len(ends) > 1 else alone
