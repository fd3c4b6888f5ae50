"""A second answer to an exercise, kept as text so that each mistake is a small edit of it."""

import importlib
import linecache
import textwrap
from dataclasses import dataclass
from pathlib import Path

from tests.exercises.harness import cell_source

ASSIGNMENTS = sorted(path.stem for path in Path(__file__).with_name("second_answers").glob("*.py"))


@dataclass(frozen=True)
class CannotBeMade:
    """Stands for the edit where the answer's style leaves no room for the mistake."""

    reason: str


@dataclass(frozen=True)
class SecondAnswer:
    """`mistakes` maps each id to an edit: (old, new), or (old, new, old, new, ...)."""

    source: str
    mistakes: dict[str, tuple[str, ...] | CannotBeMade]

    def edited(self, edit=()):
        source = textwrap.dedent(self.source)
        for old, new in zip(edit[::2], edit[1::2], strict=True):
            assert source.count(old) == 1, f"{old!r} must occur once in\n{source}"
            source = source.replace(old, new)
        return source


def second_answers(assignment):
    return importlib.import_module(f"tests.exercises.second_answers.{assignment}").ANSWERS


def written(assignment, name, edit=()):
    """The function `name` with this edit, in a notebook that holds the second answers before it."""
    namespace = {"__name__": "__main__"}
    exec(cell_source(assignment, "setup"), namespace)
    for other, answer in second_answers(assignment).items():
        source = answer.edited(edit if other == name else ())
        # As IPython does, so that the check can read the answer's code.
        cell = f"<cell {hash(source)}>"
        linecache.cache[cell] = (len(source), None, source.splitlines(keepends=True), cell)
        exec(compile(source, cell, "exec"), namespace)
        if other == name:
            break
    return namespace[name]
