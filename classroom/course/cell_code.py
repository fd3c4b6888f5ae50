"""What a cell's code defines and reads, found without running it."""

import ast
import contextlib
import copy
import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

# These magics run their argument as ordinary code.
_RUNNING_MAGICS = ("time", "timeit", "capture", "prun")
_DEFINITION = re.compile(r"^(?:def[ \t]+(\w+)|(\w+)[ \t]*=[ \t]*lambda\b)", re.MULTILINE)
_UNREADABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)


@dataclass(frozen=True)
class Statement:
    """A top-level statement. A "constant" is an assignment that calls nothing."""

    source: str
    kind: Literal["import", "definition", "constant", "other"]
    binds: frozenset[str]
    reads: frozenset[str]


@dataclass(frozen=True)
class Code:
    """`reads` are the names that the cell uses before it binds them, if it ever does."""

    statements: tuple[Statement, ...] = ()
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    checked_name: str | None = None
    modules: frozenset[str] = frozenset()

    @property
    def imports(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind == "import"]

    @property
    def definitions(self) -> list[str]:
        """The statements that are safe to run even if the rest of the cell is not."""
        return [statement.source for statement in self.statements if statement.kind != "other"]


def functions_defined(source: str) -> set[str]:
    """Found by pattern, so that a cell with a syntax error still counts as the answer."""
    return {by_def or by_lambda for by_def, by_lambda in _DEFINITION.findall(source)}


@lru_cache(maxsize=256)
def analyse(source: str) -> Code:
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(*_UNREADABLE):
        try:
            return _describe(ast.parse(source), source)
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager

            python = TransformerManager().transform_cell(source)
        tree = ast.parse(python)
        if len(tree.body) == 1 and (body := _magic_code(tree.body[0], "run_cell_magic")):
            return analyse(body)
        return _describe(_WithoutTiming().visit(tree), python)
    return Code()


def _magic_code(node: ast.stmt, method: str) -> str | None:
    """The code inside a call such as `get_ipython().run_line_magic("time", "f(x)")`."""
    match node:
        case ast.Expr(
            ast.Call(ast.Attribute(attr=attr), [ast.Constant(name), *_, ast.Constant(str(code))])
        ) if attr == method and name in _RUNNING_MAGICS:
            return code
    return None


class _WithoutTiming(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        with contextlib.suppress(SyntaxError):  # The magic has options of its own.
            return ast.parse(_magic_code(node, "run_line_magic") or "").body or node
        return node


def _describe(tree: ast.Module, source: str) -> Code:
    lines = source.split("\n")
    statements = tuple(_statement(node, lines) for node in tree.body)
    binds: set[str] = set()
    reads: set[str] = set()
    for statement in statements:
        reads |= statement.reads - binds
        binds |= statement.binds
    checked_name = None
    match tree.body[-1:]:
        case [ast.Expr(ast.Call(func=ast.Name("check"), args=[ast.Name(name)]))]:
            checked_name = name
    modules = {a.name for node in tree.body if isinstance(node, ast.Import) for a in node.names}
    modules |= {node.module or "" for node in tree.body if isinstance(node, ast.ImportFrom)}
    return Code(statements, frozenset(binds), frozenset(reads), checked_name, frozenset(modules))


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    binds, reads = _names(node)
    match node:
        case ast.Import() | ast.ImportFrom():
            return Statement(ast.unparse(node), "import", binds, reads)
        case ast.FunctionDef() | ast.ClassDef():
            first = min(part.lineno for part in [node, *node.decorator_list])
            source = "\n".join(lines[first - 1 : node.end_lineno])
            return Statement(source, "definition", binds, reads - binds)
        case ast.Assign(value=ast.Lambda()):
            return Statement(ast.unparse(node), "definition", binds, reads - binds)
        case ast.Assign() | ast.AnnAssign():
            calls = any(isinstance(part, ast.Call) for part in ast.walk(node))
            return Statement(ast.unparse(node), "other" if calls else "constant", binds, reads)
        case ast.AugAssign():
            return Statement(ast.unparse(node), "other", binds, reads | binds)
    return Statement(ast.unparse(node), "other", binds, reads - binds)


def _names(node: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    """The notebook's variables that a statement binds, and those that it reads, at any depth."""
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return frozenset("*"), frozenset()
    code = ast.unparse(_WithoutInlining().visit(copy.deepcopy(node)))
    top = symtable.symtable(code, "<cell>", "exec")
    symbols, inner = top.get_symbols(), top.get_children()
    while inner:
        scope = inner.pop()
        symbols += [symbol for symbol in scope.get_symbols() if _is_notebooks(symbol)]
        inner += scope.get_children()
    binds = (s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    return frozenset(binds), frozenset(s.get_name() for s in symbols if s.is_referenced())


def _is_notebooks(symbol: symtable.Symbol) -> bool:
    # `is_global` alone is also true of the locals of a function that is named "top".
    return symbol.is_declared_global() or (symbol.is_global() and not symbol.is_local())


class _WithoutInlining(ast.NodeTransformer):
    """From Python 3.12 on, `symtable` lists a comprehension's variables with those around it."""

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> ast.AST:
        item = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        return self.generic_visit(ast.GeneratorExp(item, node.generators))

    visit_SetComp = visit_DictComp = visit_ListComp
