"""`mlcourse report`: one page on how the whole class did."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from classroom.course.folder import Course
from classroom.course.notebooks import grade_id, is_answer, is_code, parse_notebook, read_notebook
from classroom.course.submissions import graded_notebooks
from classroom.gradebook.marks import CellMark, Mark
from classroom.gradebook.standing import Awaits, Standing
from classroom.pages.rendering import render_page
from classroom.reports.quiz_section import quiz_section
from classroom.reports.reference_copies import copied_from
from classroom.reports.similar.section import similar_work

MISTAKES_SHOWN = 10
MOST_BINS = 14
_BLANK = ("not-implemented", "not-defined")
_DEMO_IMPORT = re.compile(r"^from helpers\.demos\.\w+ import (\([^)]*\)|.*)", re.MULTILINE)


@dataclass
class Group:
    """Students whose answers to one exercise are wrong in the same way."""

    exercise: str
    mistake: str | None
    message: str
    lesson: Sequence[Any] | None
    example: str
    demo: str | None = None
    students: list[str] = field(default_factory=list)


def class_report(course: Course, assignment: str, marks: Sequence[Mark]) -> bytes:
    graded = [mark for mark in marks if mark.is_current]
    groups: dict[tuple[str, str], Group] = {}
    copies, inherited, unmarked = defaultdict(list), defaultdict(list), defaultdict(list)
    scores = defaultdict(list)
    for mark in graded:
        answers = _code_answers(graded_notebooks(course, assignment, mark.holder))
        for name, source in answers.items():
            if origin := copied_from(source):
                copies[name, origin].append(mark.student)
        for cell in mark.cells:
            if cell.awaits_person:
                unmarked[cell.title].append(mark.student)
            if cell.verdict and (score := cell.verdict.get("score")):
                scores[cell.name, score[0]].append((score[1], mark.student, cell))
                if not cell.mistake:  # A lower tier is no wrong answer.
                    continue
            if not cell.verdict or _outcome(cell) not in ("part", "none"):
                continue
            if cell.mistake == "earlier-mistake":
                inherited[cell.message.partition(",")[0]].append(mark.student)
            else:
                key = (cell.name, cell.mistake or cell.verdict["fingerprint"])
                message = re.split(
                    r" (?:It fails on|It selects|Its AMS|See lecture) ", cell.message
                )[0]
                example = answers.get(cell.name, "")
                group = Group(cell.name, cell.mistake, message, cell.verdict["lesson"], example)
                groups.setdefault(key, group).students.append(mark.student)
    largest_first = sorted(groups.values(), key=lambda group: -len(group.students))
    named = [group for group in largest_first if group.mistake]
    for group in named[:MISTAKES_SHOWN]:
        group.demo = demo_for(course.lectures, *group.lesson) if group.lesson else None

    attention = [mark for mark in marks if _needs_a_look(mark)]
    return render_page(
        "report.html",
        assignment=assignment,
        counts={s.value: sum(m.standing == s for m in marks) for s in Standing}
        | {"graded": len(graded)},
        spread=_spread(graded) if graded else None,
        exercises=_exercises(graded),
        scores=scores,
        mistakes=named,
        shown=MISTAKES_SHOWN,
        unnamed=[group for group in largest_first if not group.mistake],
        inherited=inherited,
        copies=copies,
        similar=similar_work(course, assignment, marks),
        quiz=quiz_section(course, assignment, marks),
        attention=sorted(attention, key=lambda mark: (mark.is_current, not mark.flagged)),
        unmarked=unmarked,
        missing=[mark.student for mark in marks if mark.standing == Standing.MISSING],
    )


def _needs_a_look(mark: Mark) -> bool:
    if mark.is_current:
        return bool(mark.notes or mark.flagged or mark.awaits not in (None, Awaits.MARKING))
    return mark.standing in (Standing.FAILED, Standing.OUTDATED)


def demo_for(lectures: Path, lecture: int, section: str) -> str | None:
    """Words that name the section's demo or, if it has none, the lecture's nearest one."""
    for path in lectures.glob(f"{lecture:02d}-*.ipynb"):
        cells = read_notebook(path)["cells"]
        imported = " ".join(names for c in cells for names in _DEMO_IMPORT.findall(c["source"]))
        names = {name for name in re.findall(r"\w+", imported) if "quiz" not in name}
        sections, demos = [""], []
        for cell in cells:
            if not is_code(cell):
                sections += re.findall(r"^## (.*)", cell["source"], re.MULTILINE)
            elif cell["source"].partition("(")[0] in names:
                demos.append((len(sections) - 1, cell["source"].strip()))
        if section in sections and demos:
            wanted = sections.index(section)
            place, call = min(reversed(demos), key=lambda demo: abs(demo[0] - wanted))
            return f"{'' if place == wanted else 'nearest '}demo `{call}`"
    return None


def _code_answers(notebooks: dict[str, bytes]) -> dict[str, str]:
    cells = [cell for content in notebooks.values() for cell in parse_notebook(content)["cells"]]
    return {str(grade_id(c)): c["source"] for c in cells if is_answer(c) and is_code(c)}


def _outcome(cell: CellMark) -> str:
    if (cell.points or 0) >= cell.max_points:
        return "full"
    return "part" if cell.points else "blank" if cell.mistake in _BLANK else "none"


def _exercises(graded: Sequence[Mark]) -> list[dict[str, Any]]:
    results = defaultdict(list)
    for cell in (cell for mark in graded for cell in mark.cells if cell.autograded):
        results[cell.notebook, cell.name].append(cell)
    return [
        {
            "name": name,
            "outcomes": dict.fromkeys(("full", "part", "none", "blank"), 0)
            | Counter(map(_outcome, cells)),
            "mean": np.mean([cell.points or 0 for cell in cells]),
            "maximum": cells[0].max_points,
        }
        for (_, name), cells in results.items()
    ]


def _spread(graded: Sequence[Mark]) -> dict[str, Any]:
    points, maximum = [mark.points or 0.0 for mark in graded], graded[0].max_points
    top = math.floor(max(maximum, *points))
    width = math.ceil((top + 1) / MOST_BINS)
    counts = Counter(int(value // width) * width for value in points)
    bins = []
    for start in range(0, top + 1, width):
        end = min(start + width - 1, top)
        bins.append((f"{start}–{end}" if end > start else f"{start}", counts[start]))
    lower, median, upper = np.percentile(points, [25, 50, 75])
    summary = {"lower": lower, "median": median, "upper": upper, "maximum": maximum}
    return summary | {"bins": bins, "tallest": max(counts.values())}
