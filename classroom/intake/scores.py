"""`mlcourse scores`: an exam's or a quiz's marks, from a list or from an LMS's own sheet."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from classroom.course.errors import CourseError
from classroom.course.term import Part
from classroom.gradebook.database import Book
from classroom.gradebook.decisions import decide, decisions
from classroom.gradebook.scores import ABSENT, Score, save_score, scores
from classroom.gradebook.students import Student
from classroom.gradebook.term_marks import paper_scores
from classroom.intake.roster import people_of
from classroom.lms import canvas, moodle
from classroom.lms.class_list import Columns
from classroom.lms.people import Directory, squashed
from classroom.lms.sheets import Sheet, readings

# None takes a mark away.
Typed = Score | Literal["excused"] | None
WORDS: dict[str, Typed] = {"absent": ABSENT, "excused": "excused", "ex": "excused", "none": None}
_EMPTY = {"", "-", "–", "—", "n/a"}
_GENERAL_TITLES = {"points", "score", "mark", "grade", "total", "result"}
# Moodle writes "Quiz: ps1 quiz (Real)" or "Grade/5.00", and Canvas "ps1 quiz (512)".
_TITLE = re.compile(r"(?:\w+: )?(?P<name>.*?)(?: ?\((?:\d+|Real)\)| ?/ ?(?P<most>[\d.,]+))?")


def read_scores(
    book: Book,
    part: Part,
    sheet: Sheet,
    *,
    title: str | None = None,
    ids: str | None = None,
    out_of: str | None = None,
    bonus: bool = False,
) -> dict[str, Typed]:
    """By student. A doubt about any row refuses the whole sheet, and an empty cell says nothing."""
    column = _column(sheet, part.name, title)
    most = _maximum(book, part, sheet, column, out_of)
    filled = {
        line: row
        for line, row in sheet.rows.items()
        if row[column].casefold() not in _EMPTY and "overallaverage" not in map(squashed, row)
    }
    is_lms = canvas.is_gradebook(sheet) or moodle.is_worksheet(sheet)
    listed = people_of(sheet if is_lms or not filled else replace(sheet, rows=filled), Columns(ids))
    on_paper, found = paper_scores(book, part), dict[str, Typed]()
    for person, match in zip(listed, Directory(book).match(listed), strict=True):
        if person.line not in filled:
            continue
        if (student := match.student) is None:
            advice = "Mend the row, or load the student with `mlcourse roster`."
            raise sheet.error(person.line, f"{person.label}: {match.reason}. {advice}")
        try:
            typed = _typed(filled[person.line][column], most, bonus)
        except ValueError as error:
            raise sheet.error(person.line, str(error)) from None
        if found.setdefault(student, typed) != typed:
            raise sheet.error(person.line, f"{student} has another mark above. Delete one row.")
        if student in on_paper and _share(typed) not in (None, _share(on_paper[student])):
            raise sheet.error(
                person.line,
                f"{student} has another mark on paper. Delete this row, or take that mark away "
                "with `absent` in the quiz's answer sheet.",
            )
    if not found:
        raise sheet.error(sheet.header_line, f"there is no mark under {sheet.titles[column]!r}.")
    return found


def save_scores(book: Book, part: Part, typed: Mapping[str, Typed]) -> dict[str, list[str]]:
    """Returns students, by what the instructor should know of them."""
    before, decided, notes = scores(book, part.name), decisions(book, part.name), defaultdict(list)
    for student, given in typed.items():
        if given == "excused":
            decide(book, part.name, student, excused=True)
            continue
        save_score(book, part.name, student, given)
        if before.get(student, given) != given:
            notes["Changed"].append(student)
        if student in decided and decided[student].excused:
            notes[f"Still excused (`mlcourse excuse {part.name} S --undo`)"].append(student)
    return notes


def without_mark(book: Book, part: Part, people: Sequence[Student]) -> list[str]:
    excused = {student for student, d in decisions(book, part.name).items() if d.excused}
    settled = excused.union(scores(book, part.name), paper_scores(book, part))
    return [person.id for person in people if person.id not in settled]


def _share(typed: Typed) -> Fraction | None:
    if isinstance(typed, Score) and typed.points is not None:
        return typed.points / typed.out_of
    return None


def _column(sheet: Sheet, name: str, title: str | None) -> int:
    names = [squashed(_parts_of(full)["name"]) for full in sheet.titles]
    found = [place for place, bare in enumerate(names) if bare == squashed(title or name)]
    if title and len(found) != 1:
        return sheet.require(title)
    if not found and moodle.is_worksheet(sheet):
        found = [place for place in [moodle.grade_column(sheet)] if place is not None]
    if not found and not canvas.is_gradebook(sheet):
        found = [place for place, bare in enumerate(names) if bare in _GENERAL_TITLES]
    if len(found) != 1:
        advice = f"name the column of {name}'s marks with --column, from {sheet.listed()}."
        raise sheet.error(sheet.header_line, advice)
    return found[0]


def _parts_of(title: str) -> Mapping[str, str]:
    found = _TITLE.fullmatch(title)
    return found.groupdict("") if found else {"name": title, "most": ""}


def _maximum(book: Book, part: Part, sheet: Sheet, column: int, typed: str | None) -> Fraction:
    """As it is typed, as the sheet states it, or as the earlier sheets had it."""
    stated = _parts_of(sheet.titles[column])["most"]
    if maxima := canvas.points_possible(sheet):
        stated = maxima[column]
    elif moodle.is_worksheet(sheet) and (place := moodle.maximum_column(sheet)) is not None:
        stated = next(iter(sheet.cells(place)), "")
    on_sheet, given = _numbers(stated), _numbers(typed or "")
    if typed and (len(given) != 1 or given[0] <= 0):
        raise CourseError(f"--out-of {typed} is not clearly one number above 0.")
    if given and on_sheet and given[0] not in on_sheet:
        raise CourseError(f"--out-of is {typed}, but {sheet.path.name} says {stated}. Mend one.")
    earlier = {score.out_of for score in scores(book, part.name).values() if score != ABSENT}
    found = given or on_sheet or list(earlier)
    if len(found) != 1 or found[0] <= 0:
        raise CourseError(f"Say how many points {part.name} is out of, with --out-of.")
    return found[0]


def _typed(cell: str, most: Fraction, bonus: bool) -> Typed:
    if cell.casefold() in WORDS:
        return WORDS[cell.casefold()]
    text, slash, under = cell.partition("/")
    if slash and most not in _numbers(under):
        raise ValueError(f"{cell!r} is not out of {float(most):g}.")
    found = _numbers(text.removesuffix("%"))
    found = [number * most / 100 for number in found] if text.endswith("%") else found
    if not found or found[0] < 0:
        raise ValueError(f"{cell!r} is no mark. Write points, absent, excused or none.")
    # "7,125" is a little over seven where seven thousand is impossible.
    if len(found) > 1 and found[1] <= 2 * most:
        raise ValueError(f"{cell!r} could be {float(found[0]):g} or {float(found[1]):g}.")
    if found[0] > most and not bonus:
        raise ValueError(f"{cell} is more than {float(most):g}. If that is meant, add --bonus.")
    return Score(found[0], most)


def _numbers(text: str) -> list[Fraction]:
    """Ten digits keep all that was typed, and lose the noise in a spreadsheet's own sums."""
    return [Fraction(f"{value:.10g}") for value in readings(text.strip()) if abs(value) < 1e9]
