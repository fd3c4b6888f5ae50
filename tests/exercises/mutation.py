"""Small automatic changes to a model answer, one at a time."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
NAMES = {"mean": "sum", "sum": "mean", "min": "max", "max": "min", "ones": "zeros"}
NAMES |= {"maximum": "minimum", "minimum": "maximum", "argmin": "argmax", "argmax": "argmin"}


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def replacements(node):
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
                if isinstance(node.op, ast.Sub | ast.Div):
                    yield changed(node, left=node.right, right=node.left)
        case ast.UnaryOp():
            yield node.operand
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[new()]) for new in COMPARISONS.get(type(op), []))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Call(args=[first, second, *rest]):
            yield changed(node, args=[second, first, *rest])
        case ast.Call(args=[only]):
            yield only
        case ast.Tuple(elts=[first, second, *rest]) | ast.List(elts=[first, second, *rest]):
            yield changed(node, elts=[second, first, *rest])
        case ast.Attribute(attr=name) if name in NAMES:
            yield changed(node, attr=NAMES[name])


def places(tree):
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                yield from ((value, index) for index in range(len(value)))
            else:
                yield vars(parent), field


def mutants(source):
    """Yield (the changed line, the whole changed source)."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    seen = {original}
    for holder, key in list(places(tree)):
        node = holder[key]
        for replacement in replacements(node):
            holder[key] = replacement
            mutant = ast.unparse(tree)
            holder[key] = node
            if mutant not in seen:
                seen.add(mutant)
                lines = zip(mutant.splitlines(), original.splitlines(), strict=False)
                yield next(new for new, old in lines if new != old).strip(), mutant
