"""Slips that any function can have, and that its code shows more surely than its results."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

RETURN_IN_LOOP, EPSILON, COMPARISON_TO = "return-in-loop", "epsilon", "comparison:"
_TINY = 1e-4


def slips_in(function: Callable[..., Any]) -> tuple[str, ...]:
    """They cost nothing by themselves. They only name the cause of a wrong result."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError, ValueError):
        return ()
    return tuple(dict.fromkeys(_found(tree)))


def _found(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.For(body=[*steps, ast.Return()]) | ast.While(body=[*steps, ast.Return()]):
                if not any(isinstance(n, ast.Continue) for step in steps for n in ast.walk(step)):
                    yield RETURN_IN_LOOP
            case ast.BinOp(op=ast.Div(), right=ast.BinOp(left, ast.Add(), right)):
                if _is_tiny(left) or _is_tiny(right):
                    yield EPSILON
            case ast.Call(ast.Name(name), arguments):
                if any(isinstance(argument, ast.Compare) for argument in arguments):
                    yield COMPARISON_TO + name


def _is_tiny(node: ast.expr) -> bool:
    match node:
        case ast.Constant(float(value)):
            return 0 < value < _TINY
        case ast.Name(name):
            return name.lower() in ("eps", "epsilon")
    return False
