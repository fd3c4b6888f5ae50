"""A state machine plays a term through the real commands, against `term_model.py`.

To keep it quick, every command runs in this process and all share one warm process.
"""

import contextlib
import copy
import itertools
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from nbconvert.exporters import NotebookExporter
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.notebooks import notebook_bytes, read_notebook
from classroom.gradebook import points, reading
from classroom.gradebook.database import Book
from classroom.grading.worker import Worker
from classroom.publish.new_course import init_course
from classroom.sandbox.launchers import Settings, WarmProcess
from classroom.stock import ExportWithoutFalseZeros
from tests.classroom.authoring import answered, cell, write_source
from tests.classroom.cli.term_model import MSE_POINTS, STUDENTS, WHY_POINTS, Term, Work
from tests.classroom.courses import (
    configure,
    copy_course,
    csv_rows,
    edit_source,
    mark_in_formgrader,
    mlcourse,
)

FUNCTIONS = {
    "right": "def mse(y, p):\n    return np.mean((y - p) ** 2)",
    "short": "def mse(y, p):\n    return np.mean((y - p)[:50] ** 2)",
    "wrong": "def mse(y, p):\n    return np.sum((y - p) ** 2)",
}
TEST = """### BEGIN HIDDEN TESTS
from helpers.exercises import Case, hidden_cases
hidden_cases("mse")(lambda rng: [Case("noise", *rng.normal(size=(2, 9)))])
### END HIDDEN TESTS
check(mse)"""
SIZES = ("(2, 9)", "(2, 99)")

students = st.sampled_from(STUDENTS)
answers = st.sampled_from([("So.", "AAAA"), ("So.", "BBBB"), ("Thus.", ""), ("", "")])
works = st.builds(Work, st.sampled_from(["short", "right", "short", "wrong", "broken"]), answers)


class Stopped(BaseException):
    """As by Ctrl-C."""


@contextlib.contextmanager
def stopping_at(count):
    """Stop before that many lasting steps have been taken: commits, and files put in place."""
    steps = itertools.count(1)

    def counted(step):
        def take(*args, **options):
            if next(steps) == count:
                raise Stopped
            return step(*args, **options)

        return take

    with contextlib.ExitStack() as stack, contextlib.suppress(Stopped):
        for owner, name in [
            (Book, "commit"),
            (Path, "replace"),
            (Path, "rename"),
            (shutil, "move"),
        ]:
            stack.enter_context(mock.patch.object(owner, name, counted(getattr(owner, name))))
        yield


@pytest.fixture(scope="module")
def new_term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    init_course(folder / "course")
    for part in ("course", "source", "release"):
        shutil.rmtree(folder / "course" / part)
    course = configure(Course.at(folder / "course"), "c.LatePolicy.percent_per_day = 50")
    course.source.mkdir()
    cells = [
        cell("read-only", "setup", "import numpy as np\nfrom helpers.exercises import check"),
        cell("answer", "mse", FUNCTIONS["right"]),
        cell("tests", "check_mse", TEST, MSE_POINTS),
        cell("question", "question", "Why?\nThink of the units."),
        cell("written", "why", "Because.", WHY_POINTS),
    ]
    write_source(course, "lab", "lab", cells)
    (course.root / "list.csv").write_text("\n".join(["id", *STUDENTS]))

    warm = WarmProcess(Settings("ps1", course.limits, True, [str(folder)], False), folder)
    shared = mock.Mock(wraps=warm, limits=warm.limits, scratches=warm.scratches, close=int)

    def grade_here(job, folders, jobs):
        with contextlib.closing(Worker(job)) as worker:
            yield from ((path, worker.grade(path)) for path in folders)

    def run_here(root, *args):
        return True, mlcourse(Course.at(Path(root)), *args)

    with pytest.MonkeyPatch.context() as patch, contextlib.closing(warm):
        patch.setattr("classroom.grading.worker.WarmProcess", lambda *args: shared)
        patch.setattr("classroom.grading.run.grade_all", grade_here)
        patch.setattr("classroom.publish.verifying.grade_all", grade_here)
        patch.setattr("classroom.stock.run_command", run_here)
        mlcourse(course, "roster", "list.csv")
        mlcourse(course, "release", "lab")
        mlcourse(course, "due", "lab", "2027-03-04 12:00Z")
        yield course


class TermMachine(RuleBasedStateMachine):
    def __init__(self, new_term):
        super().__init__()
        in_memory = "/dev/shm" if Path("/dev/shm").is_dir() else None  # No waiting for the disk.
        self.scratch = Path(tempfile.mkdtemp(dir=in_memory))
        self.course, self.term = copy_course(new_term, self.scratch / "course"), Term()
        self.blank = read_notebook(new_term.release / "lab" / "lab.ipynb")

    def teardown(self):
        shutil.rmtree(self.scratch)

    def run(self, command, *args):
        return mlcourse(self.course, command, "lab", *args)

    def download(self, student, work, late):
        folder = Path(tempfile.mkdtemp(dir=self.scratch)) / student / "lab"
        folder.mkdir(parents=True)
        text, picture = work.why
        typed = {"mse": FUNCTIONS.get(work.mse, "")} | ({"why": text} if text else {})
        notebook = answered(self.blank, **typed)
        if picture:
            notebook["cells"][-1]["attachments"] = {"a.png": {"image/png": picture}}
        content = notebook_bytes(notebook)
        (folder / "lab.ipynb").write_bytes(content[:-9] if work.mse == "broken" else content)
        (folder / "timestamp.txt").write_text(f"2027-03-04 {18 if late else 6}:00:00 UTC")
        return folder.parents[1]

    def handed_in(self, student, work, late):
        self.term.work[student] = work
        self.term.late = self.term.late | {student} if late else self.term.late - {student}
        if late:
            self.run("choose", student, "latest")

    def exported(self):
        self.run("export", "--partial", "--output", "out.csv")
        rows = csv_rows(self.course.root / "out.csv", "student").items()
        return {s: (r["standing"], float(r["points"]) if r["points"] else None) for s, r in rows}

    @initialize(first=works, second=works)
    def the_class_hands_in(self, first, second):
        for student, work in zip(STUDENTS, (first, second), strict=True):
            self.hand_in(student, work, late=False, then_grade=False)
        self.grade(None)
        self.mark_by_hand((1, 2))

    @invariant()
    def every_exported_number_is_the_models(self):
        assert self.exported() == {student: self.term.mark(student) for student in STUDENTS}

    @rule(student=students, work=works, late=st.booleans(), then_grade=st.booleans())
    def hand_in(self, student, work, late, then_grade):
        self.run("collect", self.download(student, work, late), "--force")
        self.handed_in(student, work, late)
        if then_grade:
            self.grade(student)

    @rule(student=students, work=works)
    def collect_grade_and_undo(self, student, work):
        if work != self.term.work.get(student):
            before = dict(self.term.work)
            self.run("collect", self.download(student, work, late=False), "--force")
            self.term.work[student] = work
            self.grade(student)
            self.run("collect", "--undo")
            self.term.work = before

    @precondition(lambda self: self.term.work)
    @rule(data=st.data())
    def move_work(self, data):
        giver = data.draw(st.sampled_from(sorted(self.term.work)))
        (taker,) = set(STUDENTS) - {giver}
        folder = self.course.submitted / taker / "lab"
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(exist_ok=True)
        (self.course.submitted / giver / "lab").rename(folder)
        self.handed_in(taker, self.term.work.pop(giver), giver in self.term.late)

    @rule()
    def edit_a_test(self):
        edit_source(self.course, *(SIZES[::-1] if self.term.strict else SIZES), "lab")
        self.term.strict ^= True

    @rule()
    def delete_a_paragraph_and_grade(self):
        path = self.course.source / "lab" / "lab.ipynb"
        path.write_text(path.read_text().replace("\\nThink of the units.", ""))
        self.grade(None)

    @rule(exercise=st.sampled_from(["why", "mse"]))
    def waive_or_undo(self, exercise):
        self.run("waive", exercise, *["--undo"] * (exercise in self.term.waived))
        self.term.waived ^= {exercise}
        self.term.grade()

    @rule(points=st.tuples(*[st.sampled_from([1, 2, 0, None])] * len(STUDENTS)))
    def mark_by_hand(self, points):
        for student, given in zip(STUDENTS, points, strict=True):
            if student in self.term.shown and given is not None:
                mark_in_formgrader(self.course, student, "why", given, assignment="lab")
                self.term.marks[student, self.term.shown[student]] = given

    @rule(student=students)
    def extend_or_undo(self, student):
        self.run(
            "extend", student, "--clear" if student in self.term.extended else "2027-03-05 0:00Z"
        )
        self.term.extended ^= {student}

    @rule(student=students)
    def withdraw_or_undo(self, student):
        if self.term.has_work(student):
            self.run("withdraw", student)
            self.term.withdrawn[student] = self.term.work[student]
        else:
            self.run("withdraw", student, "--undo")
            self.term.withdrawn.pop(student, None)

    @rule(student=students)
    def excuse_or_undo(self, student):
        self.run("excuse", student, *["--undo"] * (student in self.term.excused))
        self.term.excused ^= {student}

    @rule(student=st.none() | students)
    def grade(self, student):
        if student is None or student in self.term.work:
            self.run("grade", *([f"--student={student}"] if student else []))
            self.term.grade([student] if student else STUDENTS)

    @rule(student=students)
    def press_autograde(self, student):
        if student in self.term.work:
            config = Course.at(self.course.root).config
            with contextlib.chdir(self.course.root):
                done = NbGraderAPI(CourseDirectory(config=config), config=config).autograde(
                    "lab", student
                )
            self.term.grade([student])
            assert done["success"] == (self.term.mark(student)[0] != "failed"), done

    @rule()
    def export_what_is_final(self):
        marks = {student: self.term.mark(student) for student in STUDENTS}
        final = {s: points for s, (standing, points) in marks.items() if standing == "final"}
        with contextlib.chdir(self.course.root):
            ExportWithoutFalseZeros(to="stock.csv").export(None)
        rows = csv_rows(self.course.root / "stock.csv", "student_id")
        assert {s: float(row["score"]) for s, row in rows.items() if row["score"]} == final

        path = Path(tempfile.mkdtemp(dir=self.scratch)) / "canvas.csv"
        if any(standing == "unmarked" for standing, _ in marks.values()):
            with pytest.raises(CourseError, match="--partial"):
                self.run("export", "--to", "canvas", "--output", path)
            return
        self.run("export", "--to", "canvas", "--output", path)
        rows = csv_rows(path, "SIS User ID") if path.exists() else {}
        cells = {s: f"{points:g}" for s, points in final.items()}
        assert {s: row["lab"] for s, row in rows.items() if s} == cells | dict.fromkeys(
            self.term.excused, "EX"
        )

    @rule(
        student=students, work=works, collect_steps=st.integers(1, 5), grade_steps=st.integers(1, 6)
    )
    def stop_half_way_and_run_again(self, student, work, collect_steps, grade_steps):
        download = self.download(student, work, late=False)
        for count, command in [
            (collect_steps, ("collect", download, "--force")),
            (grade_steps, ("grade",)),
        ]:
            before = copy.deepcopy(self.term)
            with stopping_at(count):
                self.run(*command)
            if command == ("grade",):
                self.term.grade()
            else:
                self.handed_in(student, work, late=False)
            for each, (_, number) in self.exported().items():
                assert number in (None, before.mark(each)[1], self.term.mark(each)[1])
            self.run(*command)

    @precondition(lambda self: self.term.marks)
    @rule(data=st.data())
    def no_mark_is_lost_when_its_answer_comes_back(self, data):
        student, answer = data.draw(st.sampled_from(sorted(self.term.marks)))
        self.hand_in(student, Work("right", answer), late=False, then_grade=True)


def play(new_term, terms, steps):
    options = settings(
        max_examples=terms,
        stateful_step_count=steps,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(9)(lambda: TermMachine(new_term)), settings=options)


def test_a_few_short_terms(new_term):
    play(new_term, terms=4, steps=20)


@pytest.mark.slow
def test_many_long_terms(new_term):
    play(new_term, terms=10, steps=40)


def deciding_on(change):
    """The standing, from evidence that `change` has robbed of one fact."""
    real = reading.standing_of
    return reading, "standing_of", lambda e: real(change(e) if e.record else e)


def counting(change):
    real = points._marked
    return points, "_marked", lambda *row: real(*change(*row))


WITHOUT_THE_MEND = {
    "a mended test outdates nothing": deciding_on(
        lambda e: replace(e, today=replace(e.today, tests=e.record.basis.tests))
    ),
    "new work outdates nothing": deciding_on(
        lambda e: replace(e, record=replace(e.record, work=e.work))
    ),
    "work that was moved away is not missing": deciding_on(
        lambda e: replace(e, work=e.work or e.record.work)
    ),
    "the mark for an earlier answer counts": counting(
        lambda cell, auto, manual, extra, awaits: (
            cell,
            auto,
            manual,
            extra,
            awaits and manual is None,
        )
    ),
    "a mark by hand outranks a waiver": counting(
        lambda cell, auto, manual, *rest: (
            replace(cell, waived=cell.waived and manual is None),
            auto,
            manual,
            *rest,
        )
    ),
    "a picture is no part of an answer": (
        "classroom.course.answers.pictures_version",
        lambda *_: "",
    ),
    "a deleted paragraph is the student's": (
        "classroom.recovery.earlier_releases.EarlierTexts.renewed",
        lambda self, cells: cells,
    ),
    "the Autograde button runs stock's grader": (
        "classroom.stock._InPlaceOfStock.__init__",
        NotebookExporter.__init__,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", WITHOUT_THE_MEND)
def test_it_finds_each_fault_when_its_mend_is_taken_out(new_term, monkeypatch, fault):
    monkeypatch.setattr(*WITHOUT_THE_MEND[fault])
    with pytest.raises(AssertionError):
        play(new_term, terms=40, steps=40)
