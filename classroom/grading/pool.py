"""Share submissions among worker processes, which never outlive the grader."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.limits import ONE_THREAD
from classroom.grading.job import Assignment, Result

# Enough to keep a worker busy while results are recorded; more would only hold memory.
QUEUED_PER_WORKER = 3

_assignment: Assignment
_worker: Any = None


def grade_all(
    assignment: Assignment, folders: Mapping[str, Path], jobs: int
) -> Generator[Result, None, None]:
    """Yield each student's result as it is ready. `folders` maps a student to their work."""
    jobs = max(1, min(jobs, len(folders)))
    # Spawned, not forked: a worker must not inherit the course's lock or its gradebook.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start, (assignment, lifeline))
    waiting = iter(folders.items())
    running: set[Future[Result]] = set()
    try:
        while True:
            for item in itertools.islice(waiting, QUEUED_PER_WORKER * jobs - len(running)):
                running.add(pool.submit(_grade, *item))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    except BrokenProcessPool as error:
        raise CourseError(
            "A grading process was killed, perhaps for lack of memory. What was graded is saved; "
            "run the command again, with fewer --jobs."
        ) from error
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)


def _start(assignment: Assignment, lifeline: Connection) -> None:
    global _assignment
    _assignment = assignment
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Connection) -> None:
    lifeline.poll(None)
    os._exit(0)


def _grade(student: str, folder: Path) -> Result:
    global _worker
    if _worker is None:
        from classroom.grading.worker import Worker  # After the limit on threads is set.

        _worker = Worker(_assignment)
    return _worker.grade(student, folder)
