"""One student's answer as HTML, with the tables and plots that it may refer to."""

from dataclasses import dataclass
from pathlib import Path

from classroom.course.cleaning import harmless_output
from classroom.course.files import write_whole
from classroom.course.folder import Course
from classroom.course.graded_cells import harmless_cell
from classroom.course.notebooks import (
    Cell,
    grade_id,
    grading_of,
    is_answer,
    is_code,
    is_locked,
    is_skipped,
    is_test,
    read_notebook,
)
from classroom.gradebook.results import Record, Result
from classroom.marking.answers import Entry, is_in_place
from classroom.pages import cells, markup


@dataclass(frozen=True)
class Shown:
    """Each part is a list of blocks of HTML."""

    answer: list[str]
    # The nearest comes first.
    context: list[str]
    is_computed: bool


def computed_folder(course: Course, assignment: str, record: Record) -> Path:
    return course.work / "outputs" / assignment / record.graded[:32]


def keep_computed(course: Course, assignment: str, record: Record, result: Result) -> None:
    """`result` is of a run that skipped no cell."""
    if result.work.digest == record.work.digest:
        for notebook in result.answers:
            file = f"{notebook}.ipynb"
            write_whole(computed_folder(course, assignment, record) / file, result.files[file])


class Work:
    def __init__(self, course: Course, assignment: str, entry: Entry) -> None:
        self._folder, self._entry = course.autograded / entry.student / assignment, entry
        file = f"{entry.cell.notebook}.ipynb"
        computed = computed_folder(course, assignment, entry.record) / file
        self._is_computed = computed.is_file()
        path = computed if self._is_computed else self._folder / file
        self._cells = read_notebook(path)["cells"] if path.is_file() else []

    def shown(self) -> Shown:
        mark, ids = self._entry.cell, [grade_id(cell) for cell in self._cells]
        if mark.cell not in ids:
            return Shown([markup.markdown("This notebook was not handed in.")], [], False)
        answer = [c for c in self._cells if grade_id(c) == mark.name and is_answer(c)]
        if self._entry.version and not (answer and is_in_place(answer[0], self._entry.version)):
            answer += [
                cell for cell in self._cells if not grading_of(cell) and not is_skipped(cell)
            ]
        if mark.autograded:
            return Shown(self._blocks([*answer, self._cells[ids.index(mark.cell)]]), [], False)

        context, is_near = [], True
        for cell in reversed(self._cells[: ids.index(mark.cell)]):
            is_near = is_near and not (is_answer(cell) and "points" in grading_of(cell))
            is_own = str(cell.get("id")).startswith("added-by") or (
                is_skipped(cell) and not is_locked(cell)
            )
            has_outputs = bool(cell.get("outputs")) and not is_test(cell)
            if cell not in answer and (
                (is_own and (is_near or is_skipped(cell))) or (is_near and has_outputs)
            ):
                context.append(cell)
        return Shown(self._blocks(answer), self._blocks(context), self._is_computed)

    def whole(self) -> list[str]:
        return self._blocks(self._cells)

    def _blocks(self, chosen: list[Cell]) -> list[str]:
        return [block for block in map(self._block, chosen) if block]

    def _block(self, cell: Cell) -> str:
        if not is_code(cell):
            return cells.text_cell(cell, [self._folder])
        # The instructor's code is known to the marker, and only its results matter.
        source = "" if is_locked(cell) else markup.code(cell["source"])
        if is_test(cell):
            outputs = harmless_cell(cell)["outputs"]
        else:
            outputs = list(filter(None, map(harmless_output, cell["outputs"])))
        return "".join([source, *map(cells.output, outputs)])
