"""Model-written answers of simulated students who each worked alone."""

import re
import textwrap
from pathlib import Path

from classroom.course.notebooks import grade_id, is_code
from classroom.simulation.students import Paper

_FOLDER = Path(__file__).with_name("answers")
_PLACEHOLDER = "    # YOUR CODE HERE"


def own_answers(paper: Paper, assignment: str) -> list[dict[str, str]]:
    """For each student, the text of the answer cells that they filled in, by id."""
    openings = {
        grade_id(cell): cell["source"].partition(_PLACEHOLDER)[0]
        for cell in filter(is_code, paper.blank["cells"])
    }

    def cell_text(name: str, typed: str) -> str:
        return openings[name] + textwrap.indent(typed, "    ") if name in openings else typed

    students = (_FOLDER / f"{assignment}.txt").read_text("utf-8").split("\n==")[1:]
    answers = (re.findall(r"\n@(\w+)\n(.*?)(?=\n@|\n?\Z)", s, re.DOTALL) for s in students)
    return [{name: cell_text(name, typed) for name, typed in found} for found in answers]
