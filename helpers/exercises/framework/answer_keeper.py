"""Which function in a notebook is the answer, and which variables it sees.

A student's kernel and the grader both ask this, which is why they agree.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType
from typing import Any

from helpers.exercises.framework.call_guards import Given

Function = Callable[..., Any]


class AnswerKeeper:
    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self.functions: dict[str, Function] = {}
        self._at_check: dict[str, dict[str, Any]] = {}

    def note_cell(self) -> None:
        """`mse = mse(y, p)`, or an import to compare with after the check, is no definition."""
        for name, now in list(self._variables.items()):
            if callable(now) and self.functions.get(name) is not now:
                is_settled = name in self.functions and name in self._at_check
                if not is_settled or getattr(now, "__module__", "__main__") == "__main__":
                    self.functions[name] = now

    def note_check(self, name: str) -> None:
        """Remember the variables as they are where this exercise is first checked."""
        self._at_check[name] = self._at_check.get(name) or dict(self._variables)

    def forget_variables(self) -> None:
        """Once cells are run again, the latest values are the ones that the student means."""
        self._at_check = {name: {} for name in self._at_check}

    @property
    def checked(self) -> list[str]:
        return list(self._at_check)

    def variables_for(
        self, name: str, exercises: Collection[str], supplied: Mapping[str, Function]
    ) -> dict[str, Any]:
        """What to put among the variables for a call of this answer.

        `supplied` has right functions to stand in for the student's. None stands in for one that
        leads back to this answer, since the two would then hold no idea between them.
        """
        at_check = self._at_check.get(name, {})
        # A later cell may have reused a helper's name.
        changes = dict(at_check) if at_check.get(name) is self.functions.get(name) else {}
        changes |= {other: self.functions[other] for other in exercises if other in self.functions}
        scope = self._variables | changes
        return changes | {
            other: Given(right)
            for other, right in supplied.items()
            if name not in _names_reached(scope.get(other), scope)
        }

    @contextmanager
    def lent(self, changes: Mapping[str, Any]) -> Iterator[None]:
        variables = self._variables
        before = {name: variables[name] for name in changes if name in variables}
        variables.update(changes)
        try:
            yield
        finally:
            for name, value in changes.items():
                if name in variables and variables[name] is value:
                    del variables[name]
                    variables.update({name: before[name]} if name in before else {})


def _names_reached(function: Any, scope: Mapping[str, Any]) -> set[str]:
    """The names that a function uses, itself or through the notebook's other functions."""
    names: set[str] = set()
    waiting = [getattr(function, "__code__", None)]
    while waiting:
        if isinstance(code := waiting.pop(), CodeType):
            used = (scope.get(name) for name in set(code.co_names) - names)
            own = (f for f in used if callable(f) and getattr(f, "__module__", "") == "__main__")
            waiting += [*code.co_consts, *(getattr(f, "__code__", None) for f in own)]
            names.update(code.co_names)
    return names
