"""Which assignment a notebook answers, and which of the files beside it belong to that work."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from classroom.course.assignment import Assignment, assignment_of
from classroom.course.cell_code import functions_defined
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.folder import Course
from classroom.course.limits import MEGABYTE
from classroom.course.notebooks import grade_id, is_answer, is_code
from classroom.course.submissions import is_notebook_file, read_files
from classroom.recovery.student_cells import StudentCell, parse_cells


def cells_in(course: Course, file: Path) -> list[StudentCell]:
    if not file.is_file():
        what = "is a folder. Name the notebook in it" if file.is_dir() else "does not exist"
        raise CannotGrade(f"{file} {what}.")
    if file.stat().st_size > course.limits.submission_megabytes * MEGABYTE:
        raise CannotGrade(f"{file} is larger than {course.limits.named('submission_megabytes')}.")
    return parse_cells(file.name, file.read_bytes(), course.limits, [])


def recognise(course: Course, file: Path, named: str | None) -> tuple[Assignment, str]:
    """The assignment, and which of its notebooks this is. Its cells decide, and then its name."""
    cells = cells_in(course, file)
    if not named and file.parent.name == "course" and (course.lectures / file.name).is_file():
        raise CannotGrade(f"{file.name} is a lecture. Name an assignment's notebook.")
    names = {cell.grade_id or cell.cell_id for cell in cells}
    names |= {name for c in cells if c.kind == "code" for name in functions_defined(c.source)}
    assignments = {named: assignment_of(course, named)} if named else _readable(course)
    fits = {}
    for assignment in assignments.values():
        for name, notebook in assignment.notebooks.items():
            answers = [cell for cell in notebook["cells"] if is_answer(cell)]
            found = sum(
                grade_id(c) in names
                or (is_code(c) and bool(functions_defined(c["source"]) & names))
                for c in answers
            )
            share = found / max(len(answers), 1)  # The project pastes in earlier sets' functions.
            fits[assignment.name, name] = share, name.casefold() in file.name.casefold()
    best = max(fits.values(), default=(0, False))
    chosen = [key for key, fit in fits.items() if fit == best]
    if len(chosen) != 1 or not (named or any(best)):
        raise CannotGrade(
            f"It is unclear which assignment {file.name} answers. Say so with --assignment, and "
            f"one of: {', '.join(course.assignments())}."
        )
    return assignments[chosen[0][0]], chosen[0][1]


def notebooks_of(assignment: Assignment, notebook: str, file: Path) -> dict[str, Path]:
    """By the names that the assignment gives them: `file`, and its other notebooks beside that."""
    others = {name: file.with_name(f"{name}.ipynb") for name in assignment.notebooks}
    return {notebook: file} | {
        name: path for name, path in others.items() if name != notebook and path.is_file()
    }


def work_of(course: Course, assignment: Assignment, paths: Mapping[str, Path]) -> dict[str, bytes]:
    """What a student would hand in. From a folder such as Downloads, only files that are named."""
    notebooks = {f"{name}.ipynb": path.read_bytes() for name, path in paths.items()}
    folder = next(iter(paths.values())).parent
    if folder.name == assignment.name:
        beside = read_files(folder, course.ignored, course.limits, [])
    else:
        text = "\n".join(c.source for path in paths.values() for c in cells_in(course, path))
        wanted = {folder / name for name in course.students_may_edit(assignment.name)}
        wanted |= {p for p in folder.iterdir() if p.name.removesuffix(".py") in text and p.suffix}
        room = course.limits.submission_megabytes * MEGABYTE
        found = (path for path in wanted if path.is_file() and path.stat().st_size <= room)
        beside = {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
    return {name: c for name, c in beside.items() if not is_notebook_file(name)} | notebooks


def _readable(course: Course) -> dict[str, Assignment]:
    found = {}
    for name in course.assignments():
        with suppress(CourseError):  # A draft that cannot be read is nobody's assignment.
            found[name] = assignment_of(course, name)
    return found
