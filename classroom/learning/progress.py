"""The whole course in the order in which it is taken: how far each part is, and what comes next."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from classroom.course.assignment import Assignment, assignment_of
from classroom.course.notebooks import Cell, anchor_of, grading_of, read_notebook
from classroom.learning.home import Home
from classroom.learning.records import read_attempt
from classroom.learning.review import Review, Row
from classroom.publish.release import released_names
from helpers.exercises.framework.lectures import sections_in
from helpers.exercises.framework.lookup import Exercises

_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
_RUN = "run to the end"


@dataclass(frozen=True)
class Link:
    """To one of our pages. In JupyterLab, `notebook` is opened in its place."""

    words: str
    page: str = ""
    anchor: str = ""
    notebook: Path | None = None


@dataclass(frozen=True)
class Part:
    """A lecture or an assignment."""

    place: float
    link: Link
    state: str
    is_finished: bool
    max_points: float = 0
    review: Review | None = None


@dataclass(frozen=True)
class Step:
    """A sentence, as the words before a link and after it."""

    before: str
    link: Link | None = None
    after: str = "."

    def __str__(self) -> str:
        return f"{self.before} {self.link.words}{self.after}" if self.link else self.before


class Progress:
    def __init__(self, home: Home) -> None:
        self.home, course = home, home.course
        self.lectures = sorted(course.lectures.glob("[0-9]*.ipynb"))
        self._sections = sections_in(course.lectures)
        tried = {path.stem for path in (home.records / "attempts").glob("*.json")}
        names = [n for n in course.assignments() if n in {*tried, *released_names(course)}]
        parts = [*map(self._lecture, self.lectures)]
        parts += [self._assignment(assignment_of(course, name)) for name in names]
        self.parts = sorted(parts, key=lambda part: part.place)
        self.reviews = {part.review.name: part.review for part in self.parts if part.review}

    def section_of(self, row: Row) -> Link | None:
        """Where the lectures help with a wrong answer."""
        lesson = row.verdict.lesson if row.is_wrong and row.verdict else None
        for path in self.lectures if lesson else ():
            if lesson and _number(path) == lesson[0]:
                words = f"lecture {lesson[0]}, “{lesson[1]}”"
                return Link(words, lecture_page(path), anchor_of(lesson[1]))
        return None

    def sections_to_read(self) -> list[tuple[Link, list[Link]]]:
        """Each with the wrong answers that point to it, and those with the most first."""
        found = defaultdict(list)
        for review in self.reviews.values():
            for row in review.rows:
                if section := self.section_of(row):
                    found[section].append(_link_to(review, row))
        return sorted(found.items(), key=lambda item: -len(item[1]))

    def next_step(self) -> Step:
        """What is left of the latest attempts comes before anything new."""
        for review in sorted(self.reviews.values(), key=lambda review: -review.attempt.time):
            if step := self.step_in(review):
                return step
        furthest = max((part.place for part in self.parts if part.is_finished), default=-1)
        left = [part for part in self.parts if not part.is_finished]
        for part in [*(part for part in left if part.place > furthest), *left]:
            return Step("Do" if part.max_points else "Work through", part.link)
        return Step("You have finished the course.")

    def step_in(self, review: Review) -> Step | None:
        notebook = Link(review.file.name, notebook=review.file)
        if review.is_edited or review.has_new_tests:
            what = "it has" if review.is_edited else "its tests have"
            return Step("Have", notebook, f" judged again, because {what} changed.")
        for row in review.rows:
            if row.is_wrong and (section := self.section_of(row)):
                return Step("Read", section, f", and then mend `{row.question.title}`.")
            if row.is_wrong:
                return Step("Mend", _link_to(review, row))
            if not row.judged.is_attempted and row.question.max_points:
                return Step(f"Answer {_named(row)} in", notebook)
        for row in review.rows:
            if row.awaits_mark:
                return Step("Mark your answer to", _link_to(review, row))
        return None

    def _lecture(self, path: Path) -> Part:
        copy = self.copy_of(path)
        cells = readable_cells(copy) if copy else []
        run = [bool(c.get("execution_count")) for c in cells if _has_code(c)]
        state = _RUN if run and run[-1] else "begun" if any(run) else "not run yet"
        link = Link(_title(readable_cells(path)) or path.stem, lecture_page(path), notebook=copy)
        return Part(_number(path), link, state, state == _RUN)

    def _assignment(self, assignment: Assignment) -> Part:
        name, cells = assignment.name, [cell for _, cell in assignment.cells()]
        most = sum(grading_of(cell).get("points", 0) for cell in cells)
        attempt = read_attempt(self.home, name)
        review = Review(self.home, assignment, attempt) if attempt else None
        copy = self.home.assignments / name / f"{next(iter(assignment.notebooks))}.ipynb"
        notebook = review.file if review else copy if copy.is_file() else None
        link = Link(_title(cells) or name, notebook=notebook)
        is_finished = bool(review and not self.step_in(review))
        state = "finished" if is_finished else "begun" if review else "not judged yet"
        return Part(self._last_lecture(assignment) + 0.5, link, state, is_finished, most, review)

    def _last_lecture(self, assignment: Assignment) -> float:
        """The latest that its exercises point to. An assignment with none comes after them all."""
        known = Exercises({}, assignment.name)
        lessons = [e.lesson for n in assignment.checked_names.values() if (e := known.find(n))]
        numbers = [
            lesson.lecture if lesson.lecture in having else min(having)
            for lesson in lessons
            if (having := self._sections.get(lesson.section))
        ]
        return max(numbers or map(_number, self.lectures), default=0)

    def copy_of(self, lecture: Path) -> Path | None:
        copy = self.home.lectures / lecture.name
        return copy if copy.is_file() else None


def lecture_page(path: Path) -> str:
    return f"lecture-{_safe(path.stem)}.html"


def feedback_page(assignment: str) -> str:
    return f"feedback-{_safe(assignment)}.html"


def _safe(name: str) -> str:
    return re.sub(r"[^\w.-]", "-", name)


def _link_to(review: Review, row: Row) -> Link:
    return Link(f"{_named(row)} in {review.name}", feedback_page(review.name), row.question.id)


def _named(row: Row) -> str:
    title = row.question.title
    return f"`{title}`" if row.question.is_function else f"“{title.removeprefix('Question: ')}”"


def _number(lecture: Path) -> int:
    return int(re.split(r"\D", lecture.name)[0])


def readable_cells(notebook: Path) -> Sequence[Cell]:
    try:
        return read_notebook(notebook)["cells"]
    except (OSError, ValueError, KeyError, TypeError):  # One damaged copy hides no other's state.
        return []


def _has_code(cell: Cell) -> bool:
    return cell.get("cell_type") == "code" and bool(cell["source"].strip())


def _title(cells: Sequence[Cell]) -> str:
    found = (_TITLE.search(c["source"]) for c in cells if c.get("cell_type") == "markdown")
    return next((title[1] for title in found if title), "")
