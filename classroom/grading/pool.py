"""Share submissions among worker processes, which never outlive the grader."""

import atexit
import contextlib
import gc
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from multiprocessing.queues import Queue
from pathlib import Path
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.limits import ONE_THREAD
from classroom.gradebook.results import Result
from classroom.grading.job import Job

# Enough to keep a worker busy while results are recorded; more would only hold memory.
QUEUED_PER_WORKER = 3

_job: Job
_worker: Any = None


def grade_all(
    job: Job, folders: Sequence[Path], jobs: int
) -> Generator[tuple[Path, Result], None, None]:
    """Yield each folder's result as it is ready."""
    jobs = max(1, min(jobs, len(folders)))
    # Spawned, not forked: a worker must not inherit the course's lock or its gradebook.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    # As an argument, the job would fill the pipe of a worker that died early, and block us.
    copies: Queue[Job] = context.Queue()
    copies.cancel_join_thread()
    for _ in range(jobs):
        copies.put(job)
    pool = ProcessPoolExecutor(jobs, context, _start, (copies, lifeline))
    waiting = iter(folders)
    running: set[Future[tuple[Path, Result]]] = set()
    try:
        while True:
            for folder in itertools.islice(waiting, QUEUED_PER_WORKER * jobs - len(running)):
                running.add(pool.submit(_grade, folder))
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
        copies.close()


def _start(copies: "Queue[Job]", lifeline: Connection) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()
    _job = copies.get()


def _exit_when_cut(lifeline: Connection) -> None:
    with contextlib.suppress(OSError):  # How Windows reports the end of a pipe.
        lifeline.poll(None)
    os._exit(0)


def _grade(folder: Path) -> tuple[Path, Result]:
    global _worker
    if _worker is None:
        from classroom.grading.worker import Worker  # After the limit on threads is set.

        _worker = Worker(_job)
        gc.freeze()
        atexit.register(_worker.close)
    return folder, _worker.grade(folder)
