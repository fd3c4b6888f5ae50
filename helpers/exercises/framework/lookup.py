"""Which exercise a name stands for. Nothing is registered: the notebook's own imports decide."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from helpers.exercises.framework.declaration import Exercise

_CONTENT = Path(__file__).parents[1]


def built_in_assignments() -> list[str]:
    names = {found.name for found in pkgutil.iter_modules([str(_CONTENT)]) if found.ispkg}
    return sorted(names - {"framework"}, key=lambda name: (len(name), name))


def exercises_of(assignment: str) -> tuple[Exercise, ...]:
    """The `EXERCISES` of a built-in assignment, or of an instructor's module of that name."""
    package = "helpers.exercises." if assignment in built_in_assignments() else ""
    return tuple(importlib.import_module(package + assignment).EXERCISES)


def declared_points(assignment: str) -> dict[str, float]:
    """By exercise. Empty if no module of this name declares any."""
    try:
        return {exercise.name: exercise.points for exercise in exercises_of(assignment)}
    except (ImportError, AttributeError, ValueError, TypeError):
        return {}


class Exercises:
    """What a notebook with these variables can check.

    An exercise of a module that it has imported replaces a built-in one of the same name.
    """

    def __init__(self, variables: Mapping[str, Any], assignment: str = "") -> None:
        modules = [value for value in variables.values() if isinstance(value, ModuleType)]
        scopes = [*map(vars, modules), variables]
        self._own = {exercise.name: exercise for scope in scopes for exercise in _declared(scope)}
        # Its own package first, which spares importing the others.
        self._built_in = sorted(built_in_assignments(), key=lambda name: name != assignment)
        self._built_in.append("helpers.exercises.first_check")

    def find(self, name: str) -> Exercise | None:
        built_in = (e for assignment in self._built_in for e in exercises_of(assignment))
        return self._own.get(name) or next((e for e in built_in if e.name == name), None)

    @property
    def own_modules(self) -> frozenset[str]:
        """They hold right answers, so a student's function may not call them."""
        return frozenset(e.cases.__module__ for e in self._own.values()) - {"__main__"}


def _declared(scope: Mapping[str, Any]) -> Iterator[Exercise]:
    listed = scope.get("EXERCISES")
    for value in [*scope.values(), *(listed if isinstance(listed, list | tuple) else ())]:
        if type(value) is Exercise:  # `isinstance` would wake a library's lazy proxies.
            yield value
