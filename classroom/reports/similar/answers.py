"""What each student wrote, question by question, and what they were all given."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from classroom.course.assignment import Assignment
from classroom.course.cell_code import functions_defined
from classroom.course.cleaning import typed_text
from classroom.course.folder import Course
from classroom.course.notebooks import (
    Cell,
    grade_id,
    grading_of,
    is_answer,
    is_code,
    is_locked,
    parse_notebook,
    public_part,
)
from classroom.course.submissions import graded_notebooks
from classroom.gradebook.assignments import handed_out
from classroom.gradebook.marks import Mark
from classroom.gradebook.opening import open_gradebook

# Only this many characters are compared.
LONGEST_ANSWER, LONGEST_SUBMISSION = 50_000, 250_000
_PICTURE = re.compile(r"(?<=;base64,)[\w+/=]+")
_FENCED = re.compile(r"^```\w*\n(.*?)^```", re.DOTALL | re.MULTILINE)
# An error or a missed tier has a fingerprint too, but one that unrelated answers share.
_UNNAMED_RESULT = "gives a wrong result"


@dataclass(frozen=True, order=True)
class Question:
    """An answer cell, a task, or a Python file. Its code and its prose are compared apart."""

    file: str
    cell: str
    is_code: bool


@dataclass(frozen=True)
class Answer:
    text: str
    # The fingerprint of its results, if they are wrong in a way that no check can name.
    wrong_result: str | None = None


Submission = Mapping[Question, Answer]


@dataclass(frozen=True)
class Given:
    """The course's own texts, which every student has."""

    # Each cell and Python file of the assignment, in every version that was handed out.
    release: frozenset[str] = frozenset()
    lecture_code: frozenset[str] = frozenset()
    lecture_prose: frozenset[str] = frozenset()


def given_with(course: Course, assignment: Assignment) -> Given:
    with open_gradebook(course) as book:
        earlier = handed_out(book, assignment.name).texts
    release = {text for cells in earlier.values() for texts in cells.values() for text in texts}
    cells = [cell for _, cell in assignment.cells()]
    release |= {public_part(cell["source"]) for cell in cells if not is_answer(cell)}
    release |= {cell["source"] for cell in _cells_in(course.release / assignment.name)}
    release |= {_decoded(content) for _, content in _scripts_in(course.release / assignment.name)}
    release |= {code for text in release for code in _FENCED.findall(text)}
    lectures = list(_cells_in(course.lectures))
    return Given(
        frozenset(release),
        frozenset(cell["source"] for cell in lectures if is_code(cell)),
        frozenset(cell["source"] for cell in lectures if not is_code(cell)),
    )


def submission_of(course: Course, assignment: Assignment, given: Given, mark: Mark) -> Submission:
    """Read from `autograded/`, where a messy upload has already been put in order."""
    texts: dict[Question, list[str]] = {}
    asked = {
        name: Question(*key, is_code=True)
        for key, cell in assignment.cells()
        if is_answer(cell) and is_code(cell)
        for name in functions_defined(cell["source"])
    }
    for file, content in graded_notebooks(course, assignment.name, mark.holder).items():
        for question, text in _own_cells(file.removesuffix(".ipynb"), _cells(content), asked):
            if text not in given.release:
                texts.setdefault(question, []).append(text)
    for file, content in _scripts_in(course.autograded / mark.holder / assignment.name):
        if content != assignment.support_files.get(file):
            texts[Question(file, "", is_code=True)] = [_decoded(content)]
    wrong_results = {
        asked.get(cell.name): cell.verdict["fingerprint"]
        for cell in mark.cells
        if cell.verdict and cell.mistake is None and _UNNAMED_RESULT in cell.message
    }
    answers, room = {}, LONGEST_SUBMISSION
    for question, parts in texts.items():
        text = _PICTURE.sub("…", "\n\n".join(parts)).strip("\n")[: min(LONGEST_ANSWER, room)]
        if text.strip():
            answers[question] = Answer(text, wrong_results.get(question))
            room -= len(text)
    return answers


def _own_cells(
    notebook: str, cells: Iterable[Cell], asked: Mapping[str, Question]
) -> Iterator[tuple[Question, str]]:
    """An added cell belongs to the question that it answers, or else to the one above it."""
    above = ""
    for cell in cells:
        if is_answer(cell) or grading_of(cell).get("task"):
            above = str(grade_id(cell))
        if is_locked(cell):
            continue
        question, text = Question(notebook, above, is_code(cell)), typed_text(cell)
        if is_code(cell) and not is_answer(cell):
            answered = (asked[name] for name in sorted(functions_defined(text) & asked.keys()))
            question = next((q for q in answered if q.file == notebook), question)
        yield question, text


def _scripts_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*.py")):
        if path.is_file() and not path.is_symlink():
            yield path.relative_to(folder).as_posix(), path.read_bytes()


def _cells_in(folder: Path) -> Iterator[Cell]:
    return (cell for path in sorted(folder.glob("*.ipynb")) for cell in _cells(path.read_bytes()))


def _cells(content: bytes) -> list[Cell]:
    try:
        return parse_notebook(content)["cells"]
    except (ValueError, KeyError, TypeError):  # One damaged file should not cost the report.
        return []


def _decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")
