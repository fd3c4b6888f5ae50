"""The mistakes to list under each model answer.

A verdict's message can quote a student's code or describe a hidden case, so only its id is used.
"""

from collections import Counter
from collections.abc import Sequence

from classroom.course.assignment import Assignment, CellKey
from classroom.gradebook.marks import Mark
from helpers.exercises.framework.declaration import Exercise

MOST_LISTED = 3
# Those that any exercise can name. Each continues a sentence that starts with the function's name.
_GENERAL = {
    "returns-none": "returns no result for some input.",
    "prints-instead": "prints its result, and does not return it.",
    "wrong-shape": "returns a result of the wrong shape or kind.",
    "wrong-order": "returns the right values in the wrong order.",
    "sign-flipped": "returns the negative of the right result.",
    "constant-factor": "is wrong by one factor, such as 2 or n.",
    "not-finite": "returns `nan` or `inf` where the answer is an ordinary number.",
    "rounded": "rounds its result.",
    "integer-truncation": "loses the fractions, by storing into an integer array or by `//`.",
    "return-in-loop": "has its `return` inside a loop, which therefore ends in its first round.",
    "epsilon-in-denominator": "adds a tiny number to a denominator, which distorts small values.",
    "booleans-for-labels": "passes True and False where labels of +1 and -1 are needed.",
    "reads-global": "reads a variable of the notebook in place of an argument.",
    "changes-argument": "changes one of its arguments.",
    "own-generator": "takes its randomness from somewhere other than `rng`.",
    "unfair-draws": "makes some random outcomes more likely than others.",
    "calls-reference": "calls a library's or the course's own answer.",
    "over-limit": "takes more time or memory than is allowed.",
}


def mistake_lists(assignment: Assignment, marks: Sequence[Mark]) -> dict[CellKey, str]:
    """Markdown, by answer cell. A group's work counts once."""
    graded = {mark.holder: mark for mark in marks if mark.is_current}.values()
    cells = [cell for mark in graded for cell in mark.cells if cell.verdict]
    lists = {}
    with assignment.checks() as checks:
        for test, check in checks.items():
            seen = [cell.mistake for cell in cells if (cell.notebook, cell.cell) == test]
            if (answer := assignment.answer_to(test)) and (text := _listed(check.exercise, seen)):
                lists[answer] = text
    return lists


def _listed(exercise: Exercise, seen: Sequence[str | None]) -> str:
    declared = {mistake.id: mistake.message for mistake in exercise.mistakes}
    words = _GENERAL | declared
    counts = Counter(mistake for mistake in seen if mistake and mistake in words)
    if counts:
        title = "**The commonest mistakes in this class.**"
        ranked = sorted(counts, key=lambda mistake: (-counts[mistake], mistake))
        lines = [f"{words[m]} *({counts[m]} of {len(seen)} submissions)*" for m in ranked]
    else:
        title = "**Some mistakes that the check knows.** They are examples, not counts of a class."
        lines = list(declared.values())
    items = [f"- `{exercise.name}` {line}" for line in lines[:MOST_LISTED]]
    return "\n".join([title, "", *items]) if items else ""
