"""Grade one submission after another, with one warm process."""

import contextlib
import mimetypes
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from classroom.course.answers import answer_version
from classroom.course.errors import CannotGrade, CourseError
from classroom.course.notebooks import (
    grade_id,
    grading_of,
    is_code,
    is_skipped,
    is_test,
    new_cell,
    notebook_bytes,
    public_part,
)
from classroom.course.source_files import PRIVATE
from classroom.course.submissions import Work, is_notebook_file, read_files
from classroom.gradebook.results import Result
from classroom.grading.job import Job
from classroom.grading.judge import Judge
from classroom.recovery.earlier_releases import EarlierTexts
from classroom.recovery.finding_notebooks import locate_notebooks
from classroom.recovery.rebuilding import Rebuilt, rebuild
from classroom.recovery.unpacking import unpacked
from classroom.sandbox.launchers import Launcher, Settings, Spawner, WarmProcess
from classroom.sandbox.session import Session


class Worker:
    def __init__(self, job: Job) -> None:
        self._job = job
        cells = [cell for notebook in job.templates.values() for cell in notebook["cells"]]
        code = [cell["source"] for cell in cells if is_code(cell) and not is_skipped(cell)]
        plots = job.run_skipped or any("plt" in source or "try_out(" in source for source in code)
        private, shared = list(map(str, job.private)), list(map(str, job.shared))
        settings = Settings(job.assignment.name, job.limits, job.sandbox, private, plots, shared)
        self._open = contextlib.ExitStack()
        self._launcher: Launcher = (
            WarmProcess(settings, job.cache) if job.forks else Spawner(settings)
        )
        self._open.callback(self._launcher.close)
        checks = self._open.enter_context(job.assignment.checks())
        with contextlib.chdir(job.assignment.folder):  # Hidden cases may read its files.
            self._judges = {
                name: Judge(
                    {cell: check for (n, cell), check in checks.items() if n == name}, job.sections
                )
                for name in job.templates
            }
        # An ordinary test runs in the student's process, so what it reads has to be there.
        tests = (c for key, c in job.assignment.cells() if is_test(c) and key not in checks)
        reads_private = any(PRIVATE.rstrip("/") in cell["source"] for cell in tests)
        self._for_tests = job.assignment.private_files if reads_private else {}
        self._earlier = {
            name: EarlierTexts(template["cells"], job.handed_out.get(name, {}))
            for name, template in job.templates.items()
        }

    def close(self) -> None:
        self._open.close()

    def grade(self, folder: Path) -> Result:
        job, notes = self._job, list[str]()
        work = None
        try:
            files = read_files(folder, job.ignored, job.limits, notes)
            work = Work.of(files)
            result = Result(work, notes=notes)
            self._grade_files(unpacked(files, job.ignored, job.limits, notes), result)
        except CannotGrade as cause:
            return Result(work or Work(str(cause)), failed=True, notes=[str(cause), *notes])
        except (CourseError, OSError):
            raise  # The machine's trouble, such as a full disk, is no fault of one submission.
        except Exception as error:
            notes = [f"The tests or the grader failed: {error!r}."]
            return Result(work or Work(""), failed=True, notes=notes, retry=True)
        return result

    def _grade_files(self, files: Mapping[str, bytes], result: Result) -> None:
        job = self._job
        located = locate_notebooks(job.templates, self._earlier, files, job.limits, result.notes)
        support = dict(self._support_files(files))
        result.files = {name: content for name, content in support.items() if not _is_page(name)}
        result.notes += [
            f"{name} was not handed in, so what needs it earns nothing."
            for name in job.students_may_edit
            if name not in files
        ]
        rebuilt = {n: rebuild(job.templates[n], m, job.run_skipped) for n, m in located.items()}
        # One notebook may run another.
        beside = {f"{n}.ipynb": _to_run(r) for n, r in rebuilt.items()} if len(rebuilt) > 1 else {}
        for name, notebook in rebuilt.items():
            self._grade_notebook(name, notebook, {**support, **beside, **self._for_tests}, result)
        for name, template in job.templates.items():
            scores = result.scores.setdefault(name, {})
            for cell in template["cells"]:
                if "points" in grading_of(cell) and (cell_id := grade_id(cell)):
                    scores.setdefault(cell_id, 0.0)
                    if cell_id in job.waived:
                        scores[cell_id] = float(grading_of(cell)["points"])
        result.notes[:] = dict.fromkeys(n.encode(errors="replace").decode() for n in result.notes)

    def _grade_notebook(
        self, name: str, rebuilt: Rebuilt, support: Mapping[str, bytes], result: Result
    ) -> None:
        judge = self._judges[name]
        result.notes += rebuilt.notes
        session = Session(self._launcher, support, judge.exercises, judge.pickles, result.notes)
        with contextlib.closing(session):
            result.scores[name] = judge.run_notebook(rebuilt, session)
            session.note_denials()
            for cell, saved in () if self._job.run_skipped else rebuilt.skipped:
                cell["outputs"] = session.as_saved(saved)
        result.answers[name] = {
            cell: answer_version(answer.text, answer.cells, result.files)
            for cell, answer in rebuilt.answers.items()
        }
        result.files[f"{name}.ipynb"] = notebook_bytes(rebuilt.notebook)

    def _support_files(self, files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
        """The student's other files, with the instructor's own in place of any of the same name."""
        given, editable = self._job.assignment.support_files, self._job.students_may_edit
        yield from ((name, content) for name, content in given.items() if name not in editable)
        given = {**given, **self._for_tests}
        taken = [PurePosixPath(n) for n in [*given, *(f"{n}.ipynb" for n in self._job.templates)]]
        for name, content in files.items():
            path = PurePosixPath(name)
            clashes = any(path.is_relative_to(t) or t.is_relative_to(path) for t in taken)
            # nbgrader would take a folder with a notebook's name for a notebook.
            is_notebook = any(map(is_notebook_file, path.parts))
            if name in editable or not (clashes or is_notebook):
                yield name, content


def _to_run(rebuilt: Rebuilt) -> bytes:
    """A notebook's code without its hidden tests, which another notebook's output could show."""
    sources = enumerate(public_part(step.source) for step in rebuilt.steps)
    cells = [new_cell("code", f"c{place}", source) for place, source in sources]
    return notebook_bytes(rebuilt.notebook | {"cells": cells})


def _is_page(name: str) -> bool:
    """Formgrader would serve such a file from its own address, scripts and all."""
    kind = mimetypes.guess_type(name)[0] or ""
    return any(word in kind for word in ("html", "xml"))
