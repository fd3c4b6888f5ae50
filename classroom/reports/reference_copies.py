"""Find answers that follow a function of `helpers` step for step, whatever their names."""

import ast
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import helpers

# A one-line formula has about 25 steps, and anyone may arrive at the same one.
MIN_STEPS = 45
RUN_LENGTH = 12
MIN_SHARE = 0.85

Run = tuple[str, ...]


@lru_cache(maxsize=4096)
def copied_from(source: str) -> str | None:
    """The reference function that a cell's code is a copy of, such as "helpers.a.b.fit_line"."""
    try:
        with warnings.catch_warnings(action="ignore"):
            functions = list(_functions(ast.parse(source)))
        for runs in (_runs(function) for function in functions):
            for name, reference in _references().items() if runs else ():
                if len(runs & reference) >= MIN_SHARE * len(runs):
                    return name
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return None


@cache
def _references() -> dict[str, set[Run]]:
    root = Path(helpers.__file__).parent
    return {
        ".".join([*path.relative_to(root.parent).with_suffix("").parts, function.name]): runs
        for path in sorted(root.rglob("*.py"))
        if "demos" not in path.relative_to(root).parts
        for function in _functions(ast.parse(path.read_bytes()))
        if function.name != "_" and (runs := _runs(function))  # `_` is a catalogued mistake.
    }


def _functions(tree: ast.AST) -> Iterator[ast.FunctionDef]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))


def _runs(function: ast.FunctionDef) -> set[Run]:
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    steps = [step for statement in body for step in _steps(statement)]
    if len(steps) < MIN_STEPS:
        return set()
    return {tuple(steps[i : i + RUN_LENGTH]) for i in range(len(steps) - RUN_LENGTH + 1)}


def _steps(node: ast.AST) -> Iterator[str]:
    """The code's structure in reading order, with the variables' names left out."""
    if isinstance(node, ast.Attribute):
        yield node.attr
    elif isinstance(node, ast.Constant):
        yield repr(node.value)
    elif not isinstance(node, ast.expr_context):
        yield type(node).__name__
    for child in ast.iter_child_nodes(node):
        yield from _steps(child)
