"""What the simulated students, marker and instructor do between the demo's commands."""

import random
from dataclasses import replace
from pathlib import Path

from classroom.course.assignment import assignment_of
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes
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

        downloads = root / "downloads"
        write_canvas_sheet(downloads / "gradebook.csv", students, {"ps1": _PS1_POINTS})
        write_canvas_zip(downloads / "submissions.zip", students, "ps1")
        write_canvas_zip(downloads / "resubmission.zip", [again], "ps1", attempt=1)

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
