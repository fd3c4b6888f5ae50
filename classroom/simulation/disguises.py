"""What a simulated copier does to another student's answer. The code still works as it did."""

import ast
import random
import re
from collections.abc import Callable, Iterator

Disguise = Callable[[str, random.Random], str]

_NAMES = "acc buf cur item out part piece res store temp thing val vec work aux box".split()  # noqa: SIM905
_COMMENTS = (
    "main computation",
    "as in the lecture",
    "this took me a while",
    "checked against the example",
    "next step",
    "keep track of this",
)
# Each is given one of the function's parameters, and a new name.
_DEAD_CODE = (
    "{new} = 0",
    "{new} = [{parameter}]\n{new}.append(None)",
    "{new} = np.zeros(3) + 1e-8",
    "assert {parameter} is not None",
    "if {parameter} is None:\n    raise ValueError('no input')",
    "if False:\n    print('debug', np.shape({parameter}))",
    "{new} = 0\nfor _ in range(2):\n    {new} += 1",
    "{new} = isinstance({parameter}, (list, tuple))",
)
_SYNONYMS = """because/since so/therefore large/big larger/bigger small/little smaller/lower
    about/roughly approximately/around very/extremely needs/requires gives/yields shows/displays
    but/however while/whereas only/just use/apply uses/employs should/must nearly/almost
    errors/mistakes error/deviation much/far each/every same/identical makes/renders first/1st
    second/2nd third/3rd exactly/precisely tiny/minute huge/enormous shrinks/decreases
    grows/increases best/optimal more/additional point/sample points/samples get/obtain
    means/implies not/never fails/breaks failed/broken tell/advise collect/gather one/1 two/2
    step/iteration steps/iterations watch/monitor score/value data/observations width/bandwidth
    peak/mode peaks/modes close/near fix/solve finds/locates would/might also/too"""
_OTHER_WORD = {
    a: b for pair in _SYNONYMS.split() for a, b in [pair.split("/"), pair.split("/")[::-1]]
}
_OPENINGS = ("Basically, ", "I think ", "We can see that ", "In other words, ", "Note that ")


def renamed(code: str, rng: random.Random) -> str:
    """Every variable, parameter and helper gets a new name."""
    tree = ast.parse(code)
    nodes = [node for top in tree.body for node in ast.walk(top) if node is not top]
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    new = {name: f"{rng.choice(_NAMES)}_{n}" for n, name in enumerate(sorted(bound))}
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
    for node in nodes:
        if (field := fields.get(type(node))) and getattr(node, field) in new:
            setattr(node, field, new[getattr(node, field)])
    return ast.unparse(tree)


def reformatted(code: str, rng: random.Random) -> str:
    """Other indents, spaces, brackets and line breaks."""
    lines = []
    for line in ast.unparse(ast.parse(code)).replace("    ", "  ").split("\n"):
        if not re.search("['\"]", line):
            line = re.sub(r" ([-+*/=]|\*\*) ", r"\1", line)
            line = line.replace("(", "(\n        ", rng.random() < 0.3)
        lines += [line] + [""] * (rng.random() < 0.3)
    return "\n".join(lines)


def recommented(code: str, rng: random.Random) -> str:
    """The comments go, and others come."""
    lines = ast.unparse(ast.parse(code)).split("\n")
    return "\n".join(
        f"{line}  # {rng.choice(_COMMENTS)}" if '"""' not in line and rng.random() < 0.4 else line
        for line in lines
    )


def reordered(code: str, rng: random.Random) -> str:
    """Neighbouring assignments change places wherever neither depends on the other."""
    tree = ast.parse(code)
    for block in _blocks(tree):
        for place in rng.sample(range(len(block) - 1), len(block) - 1):
            first, second = block[place : place + 2]
            if _are_independent(first, second):
                block[place : place + 2] = second, first
    return ast.unparse(tree)


def padded(code: str, rng: random.Random) -> str:
    """Each function gets two or three pieces of code that do nothing."""
    tree = ast.parse(code)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for number, dead in enumerate(rng.sample(_DEAD_CODE, rng.randint(2, 3))):
            text = dead.format(new=f"spare_{number}", parameter=function.args.args[0].arg)
            place = rng.randrange(len(function.body) > 1, len(function.body))
            function.body[place:place] = ast.parse(text).body
    return ast.unparse(tree)


def reworded(text: str, rng: random.Random) -> str:
    """Synonyms wherever one is known, some words dropped or added, and sentences shuffled."""

    def other(word: re.Match[str]) -> str:
        return "" if rng.random() < 0.05 else _OTHER_WORD.get(word[0].lower(), word[0])

    sentences = re.split(r"(?<=[^\d][.?!])\s+", re.sub(r"\b[A-Za-z]+\b", other, text))
    rng.shuffle(sentences)
    return " ".join(" ".join(rng.choice(("", "", *_OPENINGS)) + s for s in sentences).split())


def fully_disguised(code: str, rng: random.Random) -> str:
    for disguise in (
        reordered,
        padded,
        renamed,
        recommented if rng.random() < 0.5 else reformatted,
    ):
        code = disguise(code, rng)
    return code


def _blocks(tree: ast.AST) -> Iterator[list[ast.stmt]]:
    return (n.body for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.For | ast.While))


def _are_independent(first: ast.stmt, second: ast.stmt) -> bool:
    def names(node: ast.AST) -> set[str]:
        return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}

    def changed(node: ast.Assign) -> set[str]:
        # Drawing from a generator changes it.
        return set().union(*map(names, node.targets)) | (names(node) & {"rng"})

    if not (isinstance(first, ast.Assign) and isinstance(second, ast.Assign)):
        return False
    return not (changed(first) & names(second) or changed(second) & names(first))
