"""nbdime's three-way merge, of values and of hashed lines. It takes seconds to import."""

from collections.abc import Sequence
from typing import Any, TypeVar

from classroom.publish.upgrading.outlines import hashed

Line = TypeVar("Line", str, bytes)


class Conflict(Exception):
    """Both sides changed the same thing in different ways."""


def merged_value(base: Any, theirs: Any, ours: Any) -> Any:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if not all(isinstance(side, dict | list) for side in (base, theirs, ours)):
        raise Conflict
    import nbdime

    # nbdime's outermost value must be a dict.
    base, theirs, ours = ({"value": side} for side in (base, theirs, ours))
    decisions = nbdime.decide_merge(base, theirs, ours)
    if any(decision.conflict for decision in decisions):
        raise Conflict
    return nbdime.apply_decisions(base, decisions)["value"]


def merged_lines(base: str, theirs: Sequence[Line], ours: Sequence[Line]) -> list[Line]:
    """`base` is the `lines` of an outline."""
    text = {hashed(line): line for side in (theirs, ours) for line in side}
    sides = base.split(), [hashed(line) for line in theirs], [hashed(line) for line in ours]
    if len({tuple(side) for side in sides}) == len(sides) and _rewrite_the_same_line(*sides):
        raise Conflict
    return [text[line] for line in merged_value(*sides)]


def _rewrite_the_same_line(base: list[str], theirs: list[str], ours: list[str]) -> bool:
    """Where one side deletes a line and the other rewords it, nbdime would just keep the words."""
    their_lines, our_lines = _replacements(base, theirs), _replacements(base, ours)
    return any(their_lines[at] != our_lines[at] for at in their_lines.keys() & our_lines.keys())


def _replacements(base: list[str], changed: list[str]) -> dict[int, list[str]]:
    """For each line of the base that is gone, the lines that stand in its place."""
    import nbdime

    steps = nbdime.diff(base, changed)
    added = {step.key: step.valuelist for step in steps if step.op == "addrange"}
    return {
        at: added.get(step.key, [])
        for step in steps
        if step.op == "removerange"
        for at in range(step.key, step.key + step.length)
    }
