"""What a cell's code defines and reads, found without running it."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

_MAGIC = re.compile(r"^([ \t]*)(?:\w+[ \t]*=[ \t]*)?[%!].*", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def[ \t]+(\w+)|(\w+)[ \t]*=[ \t]*lambda\b)", re.MULTILINE)
_OWN_SCOPE = (
    ast.FunctionDef,
    ast.Lambda,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)


@dataclass(frozen=True)
class Code:
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    # Top-level statements, each with the names that it binds.
    imports: tuple[tuple[str, frozenset[str]], ...] = ()
    functions: tuple[str, ...] = ()
    checked_name: str | None = None

    @property
    def definitions(self) -> list[str]:
        """The statements that are safe to run even if the rest of the cell is not."""
        return [statement for statement, _ in self.imports] + list(self.functions)


def functions_defined(source: str) -> set[str]:
    """Found by pattern, so that a cell with a syntax error still counts as the answer."""
    return {by_def or by_lambda for by_def, by_lambda in _DEFINITION.findall(source)}


@lru_cache(maxsize=256)
def analyse(source: str) -> Code:
    for attempt in (source, _MAGIC.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return _describe(ast.parse(attempt), attempt)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return Code()


def _describe(tree: ast.Module, source: str) -> Code:
    lines = source.split("\n")
    imports, functions = [], []
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports.append((ast.unparse(statement), frozenset(_names([statement])[0])))
        elif isinstance(statement, ast.FunctionDef):
            first = min(node.lineno for node in [statement, *statement.decorator_list])
            functions.append("\n".join(lines[first - 1 : statement.end_lineno]))
    match tree.body[-1:]:
        case [ast.Expr(ast.Call(func=ast.Name("check"), args=[ast.Name(name)]))]:
            checked_name = name
        case _:
            checked_name = None
    binds, reads = _names(list(tree.body))
    return Code(frozenset(binds), frozenset(reads), tuple(imports), tuple(functions), checked_name)


def _names(nodes: list[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that a scope binds, and those that it or the scopes inside it read from it."""
    binds: set[str] = set()
    reads: set[str] = set()
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            binds.add(node.name)
        if isinstance(node, _OWN_SCOPE):
            local, read_inside = _names(list(ast.iter_child_nodes(node)))
            reads |= read_inside - local
        elif isinstance(node, ast.Name):
            (reads if isinstance(node.ctx, ast.Load) else binds).add(node.id)
        elif isinstance(node, ast.alias):
            binds.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.arg):
            binds.add(node.arg)
        else:
            nodes.extend(ast.iter_child_nodes(node))
    return binds, reads
