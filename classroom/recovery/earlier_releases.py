"""A student may have an earlier release. What its author wrote there is not the student's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from classroom.course.notebooks import Cell, grade_id, is_answer, public_part
from classroom.recovery.student_cells import StudentCell


class EarlierTexts:
    def __init__(self, template: Sequence[Cell], handed_out: Mapping[str, Sequence[str]]) -> None:
        """`handed_out` has every text that each cell was released with, by the cell's id."""
        cells = {grade_id(cell) or cell.get("id", ""): cell for cell in template}
        self._today = {name: public_part(cell["source"]) for name, cell in cells.items()}
        current = {tuple(text.split()) for text in self._today.values()}
        self._earlier = {
            name: [text for text in texts if tuple(text.split()) not in current and text.strip()]
            for name, texts in handed_out.items()
        }
        self._owner = {tuple(t.split()): name for name, ts in self._earlier.items() for t in ts}
        self._answers = {name for name, cell in cells.items() if is_answer(cell)}

    def renewed(self, cells: list[StudentCell]) -> list[StudentCell]:
        """The cells as they would be, had the student started from today's release."""
        if not self._owner:
            return cells
        renewed = (self._renewed(cell) for cell in cells)
        return [cell for cell in renewed if cell is not None]

    def _renewed(self, cell: StudentCell) -> StudentCell | None:
        name = cell.grade_id or cell.cell_id or ""
        if (owner := self._owner.get(tuple(cell.source.split()))) is not None:
            if owner in self._today:
                return replace(cell, source=self._today[owner])
            # The instructor has since deleted it, but the student's code may rest on it.
            return cell if cell.kind == "code" or name in self._answers else None
        if cell.kind == "code" or name in self._answers or not self._earlier.get(name):
            return cell
        today = self._today.get(name, "")
        known = {line.strip() for t in [today, *self._earlier[name]] for line in t.splitlines()}
        own = [line for line in cell.source.splitlines() if line.strip() not in known]
        return replace(cell, source="\n".join([today, *own]))
