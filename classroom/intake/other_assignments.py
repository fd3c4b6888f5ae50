"""Notice a download that is another assignment's."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from classroom.course.assignment import assignment_of
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import grade_id
from classroom.course.submissions import is_notebook_file
from classroom.intake.uploads import Upload
from classroom.recovery.student_cells import parse_cells

# One student's wrong file is theirs to mend, so the majority of a sample decides.
_SAMPLE = 25


def refuse_other_assignment(course: Course, assignment: str, uploads: Sequence[Upload]) -> None:
    cell_ids: dict[str, set[str | None]] = {assignment: set()}
    for name in course.assignments():
        with suppress(CourseError):  # A draft that cannot be read is nobody's assignment.
            cell_ids[name] = {grade_id(c) for _, c in assignment_of(course, name).cells()} - {None}
    sample = uploads[:: 1 + len(uploads) // _SAMPLE]
    votes = Counter(_assignment_of(course, upload, cell_ids) or assignment for upload in sample)
    for other, count in votes.most_common(1):
        if other != assignment and 2 * count > len(sample):
            raise CourseError(
                f"This download holds work for {other}, not {assignment}. Nothing was collected. "
                f"Run `mlcourse collect {other}` on it, or download {assignment}'s."
            )


def _assignment_of(
    course: Course, upload: Upload, cell_ids: Mapping[str, set[str | None]]
) -> str | None:
    """By its cells, or by its name if they do not say. A tie goes to the first assignment."""
    notebooks = {name: file for name, file in upload.files.items() if is_notebook_file(name)}
    theirs = set()
    for name, file in notebooks.items():
        with suppress(CannotGrade), file.open() as content:
            cells = parse_cells(name, content.read(), course.limits, [])
            theirs |= {cell.grade_id or cell.cell_id for cell in cells}
    best = max(cell_ids, key=lambda name: len(cell_ids[name] & theirs))
    if cell_ids[best] & theirs:
        return best
    words = {word for name in notebooks for word in re.findall(r"[^\W_]+", name.casefold())}
    return next((name for name in cell_ids if name.casefold() in words), None)
