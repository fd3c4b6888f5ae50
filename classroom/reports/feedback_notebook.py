"""Feedback as a notebook, since Canvas gives a returned file the name of the student's own."""

import re
from collections.abc import Iterator

from classroom.course.assignment import Assignment
from classroom.course.cleaning import harmless_markdown
from classroom.course.folder import Course
from classroom.course.notebooks import Cell, is_code, new_cell, notebook_bytes
from classroom.gradebook.marks import Mark
from classroom.pages.rendering import signed
from classroom.reports.feedback import Part, arithmetic, parts_of


def feedback_notebook(course: Course, assignment: Assignment, mark: Mark) -> bytes:
    """A group's reaches every member, so it names the group alone."""
    reader = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", mark.group.name if mark.group else mark.name)
    rows = [
        f"| {line.words.replace('|', '/')} | {signed(line.points)} |" for line in arithmetic(mark)
    ]
    opening = [
        f"# {assignment.name}: feedback for {reader}\n",
        f"**{mark.points:g} of {mark.max_points:g} points.** Remarks stand below each answer.\n",
        *["| | Points |", "| --- | ---: |", f"| Possible | {mark.max_points:g} |", *rows],
        f"| **Total** | **{mark.points:g}** |",
    ]
    cells = [new_cell("markdown", "", "\n".join(opening))]
    cells += [cell for part in parts_of(course, assignment, mark) for cell in _cells(part)]
    # Without nbgrader's metadata, nobody can hand this in by mistake for the assignment.
    cells = [cell | {"id": f"cell-{n}", "metadata": {}} for n, cell in enumerate(cells)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return notebook_bytes(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    )


def _cells(part: Part) -> Iterator[Cell]:
    mark, lines = part.mark, []
    is_set_aside = mark and mark.verdict and (mark.waived or part.is_overruled)
    yield part.cell | {"outputs": []} if is_set_aside else part.cell
    if mark:
        reason = (
            " It was waived."
            if mark.waived
            else " Your marker set this." * (mark.by_hand and mark.autograded)
        )
        lines += [f"**{mark.points:g} of {mark.max_points:g} points.**{reason}", ""]
        lines += [f"- {signed(item.points)}: {item.text}" for item in mark.items]
    if part.comment:
        lines += ["", f"*Your marker writes:* {part.comment}"]
    if lines:
        quoted = "\n".join(f"> {line}" for line in "\n".join(lines).splitlines())
        yield new_cell("markdown", "", harmless_markdown(quoted))
    if mark and (model := mark.model):
        text = f"````python\n{model['source']}\n````" if is_code(model) else model["source"]
        cell = new_cell("markdown", "", f"**The model answer:**\n\n{text}")
        yield cell | {"attachments": model["attachments"]} if model.get("attachments") else cell
