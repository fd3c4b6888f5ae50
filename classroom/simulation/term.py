"""What the simulated students, marker and instructor do between the demo's commands."""

from dataclasses import replace
from pathlib import Path

from classroom.course.assignment import assignment_of
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes
from classroom.gradebook.hand_marks import HandMark
from classroom.gradebook.opening import open_gradebook
from classroom.marking.desk import Desk
from classroom.simulation.downloads import write_canvas_sheet, write_canvas_zip
from classroom.simulation.students import Paper, simulated_class

CLASS_SIZE = 16
_PS1_POINTS = 24
_MARKER = "Ann"
# No hidden case of rmse has more than 60 examples, until the instructor mends that.
_ONLY_SHORT = "def rmse(y, y_pred):\n    return np.sqrt(mse(y[:100], y_pred[:100]))"
_SIZES, _MENDED_SIZES = "for n in (2, 7, 60)", "for n in (2, 7, 60, 600)"


class SimulatedTerm:
    """Making one writes Canvas's files into `downloads/`."""

    def __init__(self, root: Path) -> None:
        self._course, paper = Course.at(root), Paper(root, "ps1")
        students = simulated_class(root, "ps1", CLASS_SIZE, troubles=True)
        short = notebook_bytes(paper.filled_in(paper.model | {"rmse": _ONLY_SHORT}))
        students[2] = replace(students[2], work=short)
        second = paper.filled_in(paper.model | {"which_score": "On reflection, the MAE."})
        again = replace(students[3], work=notebook_bytes(second))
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
