"""Code as fragments of its syntax tree, which outlast new names, layout and order of statements.

A fragment is a node with its descendants down to some depth. A variable stands for the kind of
thing that is first assigned to it, and a parameter for its position.
"""

import ast
import re
import warnings
from collections.abc import Container, Iterator, Set
from dataclasses import dataclass
from itertools import accumulate, chain

from classroom.reports.similar.phrases import Span

DEPTHS = (1, 2, 3)
_MOST_BAD_LINES = 8
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_NAME = re.compile(r"\w+")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_WITHOUT_FRAGMENTS = (ast.Import, ast.ImportFrom, ast.Pass, ast.ClassDef, *_FUNCTIONS[:2])
_SMALL_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)

Names = dict[str, str]


@dataclass(slots=True)
class _Piece:
    """`shapes[d]` is a hash of the node with its descendants down to depth `d`."""

    node: ast.AST
    parts: list["_Piece"]
    shapes: list[int]
    height: int


class Fragments:
    """Those of one answer. A statement that consists of `given_lines` has none.

    Of the names that the answer does not bind, only `given_names` stand for themselves. The student
    chose the others, in another cell.
    """

    def __init__(
        self, source: str, given_names: Set[str], given_lines: Container[str] = ()
    ) -> None:
        self._lines, self._given_lines = _LINE.findall(source), given_lines
        # The pieces outside any function, and then those of each function.
        self._passages: list[list[_Piece]] = [[]]
        self.is_python = True
        try:
            tree = _parsed(list(self._lines))
            chosen = dict.fromkeys(set(_NAME.findall(source)) - given_names, "variable")
            self._read_block(tree, _names_in(tree, chosen), self._passages[0])
        except _UNREADABLE:
            self.is_python, self._passages = False, []

    def by_function(self) -> list[set[int]]:
        return [
            {piece.shapes[depth] for piece in pieces for depth in DEPTHS if depth <= piece.height}
            for pieces in self._passages
        ]

    def spans(self, wanted: Container[int]) -> list[Span]:
        """Where the wanted fragments stand, without what hangs below their depth."""
        reach: dict[int, int] = {}
        starts = [0, *accumulate(map(len, self._lines))]
        marked = bytearray(starts[-1])
        # Each piece comes before its parts, which paint over it.
        for piece in chain.from_iterable(map(reversed, self._passages)):
            found = [d for d in DEPTHS if d <= piece.height and piece.shapes[d] in wanted]
            depth = max([reach.get(id(piece), -1), *found])
            reach |= {id(part): depth - 1 for part in piece.parts}
            if span := self._span(piece, starts):
                marked[span[0] : span[1]] = bytes([depth >= 0]) * (span[1] - span[0])
        return [run.span() for run in re.finditer(b"\x01+", marked)]

    def _span(self, piece: _Piece, starts: list[int]) -> Span | None:
        def offset(line: int, byte: int) -> int:
            before = self._lines[line - 1].encode()[:byte]
            return starts[line - 1] + len(before.decode(errors="ignore"))

        first, last = vars(piece.node), vars(_end_of_head(piece.node))
        if "lineno" not in first:
            return None
        start = offset(first["lineno"], first["col_offset"])
        return start, max(start, offset(last["end_lineno"], last["end_col_offset"]))

    def _read_block(self, block: ast.AST, names: Names, passage: list[_Piece]) -> None:
        for node in ast.iter_child_nodes(block):
            if not isinstance(node, _BLOCKS):
                continue
            if isinstance(node, ast.stmt) and self._is_own_code(node):
                self._read(node, names, passage)
            if isinstance(node, _FUNCTIONS):
                if is_outermost := passage is self._passages[0]:
                    self._passages.append([])
                inner = self._passages[-1] if is_outermost else passage
                self._read_block(node, _names_in(node, names), inner)
            elif hasattr(node, "body") or isinstance(node, ast.Match):
                self._read_block(node, names, passage)

    def _is_own_code(self, node: ast.stmt) -> bool:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or isinstance(node, _WITHOUT_FRAGMENTS):
            return False
        lines = self._lines[node.lineno - 1 : vars(_end_of_head(node))["end_lineno"]]
        return not all(line.strip() in self._given_lines for line in lines)

    def _read(self, node: ast.AST, names: Names, passage: list[_Piece]) -> _Piece:
        if isinstance(node, _SMALL_SCOPES):
            names = _names_in(node, names)
        label, children = _label(node, names)
        parts = [self._read(child, names, passage) for child in children]
        in_any_order = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult)
        shapes = [hash(label)]
        for depth in range(DEPTHS[-1]):
            below = [part.shapes[depth] for part in parts]
            shapes.append(hash((label, *(sorted(below) if in_any_order else below))))
        piece = _Piece(node, parts, shapes, 1 + max([part.height for part in parts], default=-1))
        passage.append(piece)
        return piece


def names_bound(source: str) -> set[str]:
    """Those that other cells can use."""
    try:
        return set(_names_in(_parsed(_LINE.findall(source)), {}))
    except _UNREADABLE:
        return set()


def _parsed(lines: list[str]) -> ast.Module:
    """A magic or a slip of the keys costs its line, and not the whole answer."""
    for _ in range(_MOST_BAD_LINES):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("".join(lines))
        except SyntaxError as error:
            place = min(error.lineno or 1, len(lines)) - 1
            indent = _indent(lines[place])
            following = next((line for line in lines[place + 1 :] if line.strip()), "")
            stand_in = "if _:" if len(_indent(following)) > len(indent) else "pass"
            lines[place] = "\n" if isinstance(error, IndentationError) else f"{indent}{stand_in}\n"
    raise SyntaxError


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _end_of_head(node: ast.AST) -> ast.AST:
    """The last thing on the opening line of a loop or a branch. Any other node ends itself."""
    if isinstance(node, ast.For):
        return node.iter
    return node.test if isinstance(node, ast.While | ast.If) else node


def _names_in(scope: ast.AST, outer: Names) -> Names:
    """What each name that the scope binds stands for, and each of the `outer` ones."""
    names: Names = {}
    if isinstance(scope, _FUNCTIONS):
        parameters = [*scope.args.posonlyargs, *scope.args.args, *scope.args.kwonlyargs]
        names = {parameter.arg: f"parameter {n}" for n, parameter in enumerate(parameters)}
    for name, meaning in _bindings(scope):
        names.setdefault(name, meaning)
    return outer | names


def _bindings(scope: ast.AST) -> Iterator[tuple[str, str]]:
    waiting = list(ast.iter_child_nodes(scope))[::-1]
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name, "own function"
                continue
            case _ if isinstance(node, _SMALL_SCOPES):
                continue
            case ast.alias(name, asname):
                yield asname or name, "np" if name == "numpy" else name
            case ast.Assign([ast.Name(name)], value):
                yield name, f"variable from {_kind_of(value)}"
            case ast.For(ast.Name(name), value) | ast.comprehension(ast.Name(name), value):
                yield name, f"item of {_kind_of(value)}"
            case ast.Name(name, ast.Store()):
                yield name, "variable"
        waiting += list(ast.iter_child_nodes(node))[::-1]


def _kind_of(value: ast.expr) -> str:
    match value:
        case ast.Call(ast.Attribute(attr=method)):
            return method
        case ast.BinOp(op=operator):
            return type(operator).__name__
    return type(value).__name__


def _label(node: ast.AST, names: Names) -> tuple[str, list[ast.AST]]:
    """What a node is, whatever the student calls things, and the nodes below it."""
    match node:
        case ast.Name(name):
            return names.get(name, name), []
        case ast.Constant(value):
            return "message" if isinstance(value, str) and " " in value else repr(value), []
        case ast.Attribute(ast.Name(name), attribute) if names.get(name, name) == "np":
            return f"np.{attribute}", []
        case ast.Attribute(value, attribute):
            return f".{attribute}", [value]
        case ast.Call(function, arguments, keywords):
            label, owner = _label(function, names)
            return f"{label}()", [*owner, *arguments, *sorted(keywords, key=lambda k: k.arg or "")]
        case ast.keyword(name, value):
            return f"{name}=", [value]
        case ast.BinOp(left, operator, right):
            return type(operator).__name__, [left, right]
        case ast.AugAssign(target, operator, value):
            return f"{type(operator).__name__}=", [target, value]
        case ast.UnaryOp(operator, operand):
            return type(operator).__name__, [operand]
        case ast.Compare(left, operators, rights):
            return " ".join(type(operator).__name__ for operator in operators), [left, *rights]
        case ast.Slice(lower, upper, step):
            bounds = lower, upper, step
            return f"slice {[b is None for b in bounds]}", [bound for bound in bounds if bound]
        case ast.Lambda(body=body):
            return "lambda", [body]
    children = ast.iter_child_nodes(node)
    return type(node).__name__, [
        c for c in children if not isinstance(c, (ast.expr_context, *_BLOCKS))
    ]
