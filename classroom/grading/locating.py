"""Decide which file of a submission is which notebook of the assignment."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from classroom.grading.limits import CannotGrade, Limits
from classroom.grading.matching import Matching, match_cells
from classroom.grading.submission import parse_cells
from classroom.notebooks import Notebook, is_answer

# Browsers and mail programs add the second suffix.
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)


def is_notebook_file(name: str) -> bool:
    return _NOTEBOOK_NAME.search(name) is not None


def locate_notebooks(
    templates: Mapping[str, Notebook], files: Mapping[str, bytes], limits: Limits, notes: list[str]
) -> dict[str, Matching]:
    """The student's cells for each notebook that was handed in. It never picks between two."""
    spare = [name for name in files if is_notebook_file(name) and name[:-6] not in templates]
    if not any(is_notebook_file(name) for name in files):
        found = ", ".join(sorted(files)[:5]) or "nothing"
        raise CannotGrade(f"The submission has no notebook; it holds {found}.")

    def read(file: str, template: Notebook, remarks: list[str]) -> Matching:
        matching = match_cells(template["cells"], parse_cells(file, files[file], limits, remarks))
        answers = {place for place, cell in enumerate(template["cells"]) if is_answer(cell)}
        if answers and not answers & matching.places.keys():
            raise CannotGrade(f"{file} has none of this assignment's answers. Is it another one?")
        return matching

    located = {}
    for name, template in templates.items():
        expected = f"{name}.ipynb"
        if expected in files:
            located[name] = read(expected, template, notes)
            continue
        namesakes = [f for f in spare if name.casefold() in PurePosixPath(f).name.casefold()]
        fitting: dict[bytes, tuple[str, Matching, list[str]]] = {}
        for file in namesakes or spare:
            remarks = [f"{expected} was handed in as {file}."]
            try:
                fitting.setdefault(files[file], (file, read(file, template, remarks), remarks))
            except CannotGrade:
                if namesakes or len(templates) == len(spare) == 1:
                    raise
        if len(fitting) > 1:
            choices = " and ".join(file for file, _, _ in fitting.values())
            raise CannotGrade(f"There is no {expected}, but {choices}. Rename the one to grade.")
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
