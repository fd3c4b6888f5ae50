"""Decide which file of a submission is which notebook of the assignment."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from classroom.course.errors import CannotGrade
from classroom.course.limits import Limits
from classroom.course.notebooks import Notebook, is_answer
from classroom.course.submissions import is_notebook_file
from classroom.recovery.earlier_releases import EarlierTexts
from classroom.recovery.matching_cells import Matching, is_changed, match_cells
from classroom.recovery.student_cells import parse_cells


def locate_notebooks(
    templates: Mapping[str, Notebook],
    earlier: Mapping[str, EarlierTexts],
    files: Mapping[str, bytes],
    limits: Limits,
    notes: list[str],
) -> dict[str, Matching]:
    """The student's cells for each notebook that was handed in. It never picks between two."""
    spare = [name for name in files if is_notebook_file(name) and name[:-6] not in templates]
    if not any(is_notebook_file(name) for name in files):
        found = ", ".join(sorted(files)[:5]) or "nothing"
        raise CannotGrade(f"The submission has no notebook; it holds {found}.")

    def read(file: str, name: str, remarks: list[str]) -> Matching:
        template, cells = templates[name], parse_cells(file, files[file], limits, remarks)
        matching = match_cells(template["cells"], earlier[name].renewed(cells))
        answers = {place for place, cell in enumerate(template["cells"]) if is_answer(cell)}
        if answers and not answers & matching.places.keys():
            raise CannotGrade(f"{file} has none of this assignment's answers. Is it another one?")
        return matching

    located = {}
    for name, template in templates.items():
        expected = f"{name}.ipynb"
        if expected in files:
            located[name] = read(expected, name, notes)
            if _has_answers(template, located[name]):
                continue
        namesakes = [f for f in spare if name.casefold() in PurePosixPath(f).name.casefold()]
        fitting: dict[bytes, tuple[str, Matching, list[str]]] = {}
        for file in namesakes or spare:
            was = "is blank, and the work was" if name in located else "was"
            remarks = [f"{expected} {was} handed in as {file}."]
            try:
                matching = read(file, name, remarks)
            except CannotGrade:
                if namesakes or (len(templates) == len(spare) == 1 and name not in located):
                    raise
                continue
            if name not in located or _has_answers(template, matching):
                fitting.setdefault(files[file], (file, matching, remarks))
        if len(fitting) > 1:
            choices = " and ".join(file for file, _, _ in fitting.values())
            raise CannotGrade(f"Both {choices} could be the work. Rename one to {expected}.")
        for file, located[name], remarks in fitting.values():
            spare.remove(file)
            notes += remarks
    if not located:
        raise CannotGrade(f"None of {', '.join(spare)} is this assignment's notebook.")
    notes += [
        f"{name}.ipynb was not handed in, and earns 0." for name in templates if name not in located
    ]
    notes += [f"{file} was handed in too, and was not graded." for file in spare]
    return located


def _has_answers(template: Notebook, matching: Matching) -> bool:
    cells = template["cells"]
    return any(is_answer(cells[p]) and is_changed(c, cells[p]) for p, c in matching.places.items())
