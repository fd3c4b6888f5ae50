"""What the simulated students, marker and instructor do between the demo's commands."""

import random
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from classroom.course.assignment import assignment_of
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes
from classroom.course.term_reading import change_term
from classroom.gradebook.hand_marks import HandMark
from classroom.gradebook.opening import open_gradebook
from classroom.marking.desk import Desk
from classroom.simulation.disguises import padded, renamed, reworded
from classroom.simulation.downloads import write_canvas_sheet, write_canvas_zip
from classroom.simulation.own_answers import own_answers
from classroom.simulation.students import Paper, SimulatedStudent, simulated_class

CLASS_SIZE = 16
_PS1_POINTS = 24
_MARKER = "Ann"
# No hidden case of rmse has more than 60 examples, until the instructor mends that.
_ONLY_SHORT = "def rmse(y, y_pred):\n    return np.sqrt(mse(y[:100], y_pred[:100]))"
# No check has a name for this mistake.
_ODD_MAE = """def mae(y, y_pred):
    gaps = np.abs(y) - np.abs(y_pred)
    return np.sum(gaps) / gaps.size"""
_SIZES, _MENDED_SIZES = "for n in (2, 7, 60)", "for n in (2, 7, 60, 600)"
_SHORT_TERM: dict[tuple[str, ...], object] = {
    **{("assignments", name): None for name in ("ps2", "ps3", "ps4", "ps5", "ps6", "project")},
    **{("quizzes", f"ps{number}-quiz"): None for number in range(3, 7)},
    ("assignments", "ps1", "weight"): 40,
    ("quizzes", "ps1-quiz", "weight"): 10,
    ("quizzes", "ps2-quiz", "weight"): 10,
    ("exams", "exam", "weight"): 40,
    ("exams", "exam", "on"): "week 12 09:00",
    ("drop", "problem sets"): None,
    ("drop", "quizzes", "of"): ["ps1-quiz", "ps2-quiz"],
}


class SimulatedTerm:
    """Making one writes Canvas's files into `downloads/`."""

    def __init__(self, root: Path) -> None:
        self._course, paper = Course.at(root), Paper(root, "ps1")
        own = own_answers(paper, "ps1")
        students = simulated_class(root, "ps1", CLASS_SIZE, troubles=True, own=own)

        def with_answers(number: int, answers: dict[str, str]) -> SimulatedStudent:
            notebook = paper.saved(paper.filled_in(paper.model | own[number] | answers))
            return replace(students[number], work=notebook_bytes(notebook))

        students[2] = with_answers(2, {"rmse": _ONLY_SHORT})
        again = with_answers(3, {"which_score": "On reflection, the MAE."})
        students[7] = with_answers(7, {"mae": _ODD_MAE})
        students[8] = with_answers(8, _copied(own[7] | {"mae": _ODD_MAE}))
        self.copied, self.copier = students[7].id, students[8].id
        self.caught, self.resubmitter, self.withdrawn = (s.id for s in students[2:5])
        self.unreadable = students[-2].id
        self.slipper, self.accommodated, self.resitter = (students[n].id for n in (0, 5, 6))
        self.start = date.today() - timedelta(weeks=13)
        due = self.start + timedelta(weeks=2)
        self.late = {
            self.slipper: f"{due + timedelta(days=4)} 12:00",
            self.accommodated: f"{due + timedelta(days=2)} 12:00",
        }
        change_term(self._course, _SHORT_TERM)

        downloads = root / "downloads"
        write_canvas_sheet(
            downloads / "gradebook.csv", students, {"ps1": _PS1_POINTS, "Course grade": 100}
        )
        write_canvas_zip(downloads / "submissions.zip", students, "ps1", late=self.late)
        write_canvas_zip(downloads / "resubmission.zip", [again], "ps1", attempt=1)
        quizzes = {
            s.id: [str(5 - n % 3), str(4 - n % 4) * (n != 1)] for n, s in enumerate(students)
        }
        titles = {"ps1 quiz": 5, "ps2 quiz": 5}
        write_canvas_sheet(downloads / "quizzes.csv", students, titles, quizzes)
        exam = [f"{s.id},{54 - 1.5 * n:g}" for n, s in enumerate(students) if s.id != self.resitter]
        (downloads / "exam.csv").write_text("\n".join(["id,exam", *exam, ""]), "utf-8")

    def mark_written_answers(self) -> None:
        """Every rubric item for a first answer, and all but one for an answer that replaced it."""
        with open_gradebook(self._course) as book:
            desk = Desk(self._course, book, assignment_of(self._course, "ps1"))
            for question in desk.questions.values():
                while answer := desk.next_unmarked(question, _MARKER):
                    items = tuple(item.id for item in desk.rubrics[question.id])
                    is_second = answer.entries[0].cell.earlier_points is not None
                    mark = HandMark(
                        items[is_second:], comment="Say why." * is_second, marker=_MARKER
                    )
                    desk.save(question, answer.id, answer.state, mark)

    def mend_a_hidden_test(self) -> None:
        path = self._course.source / "ps1" / "ps1.ipynb"
        path.write_text(path.read_text("utf-8").replace(_SIZES, _MENDED_SIZES), "utf-8")


def _copied(answers: dict[str, str]) -> dict[str, str]:
    rng = random.Random(0)
    code = {n: renamed(answers[n], rng) for n in ("mae", "fit_line", "estimate_gravity")}
    code["fit_line"] = padded(code["fit_line"], rng)
    return code | {"which_score": reworded(answers["which_score"], rng)}
