"""The command for marking written answers."""

import contextlib
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.arguments import AssignmentName, this_course
from classroom.cli.console import progress, say
from classroom.course.errors import CourseError
from classroom.course.wording import counted

if TYPE_CHECKING:
    from classroom.course.assignment import Assignment
    from classroom.marking.desk import Desk

_LOOPBACK = "127.0.0.1"


def mark(
    assignment: AssignmentName,
    files: Annotated[
        list[Path] | None, typer.Argument(help="With --merge, the markers' files.")
    ] = None,
    marker: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Gets a link or a packet; repeatable.")
    ] = None,
    packets: Annotated[
        bool, typer.Option("--packets", help="Write a file for each marker, to use offline.")
    ] = False,
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Only this one in the packets; repeatable."),
    ] = None,
    names: Annotated[
        bool, typer.Option("--names", help="Put students' names in the packets.")
    ] = False,
    merge: Annotated[bool, typer.Option("--merge", help="Take the marks in these files.")] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _LOOPBACK,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8750,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Compute unsaved outputs with your own rights.")
    ] = False,
) -> None:
    """Mark written answers by question, in a browser."""
    from classroom.cli.mark_tables import show_next
    from classroom.course.assignment import assignment_of
    from classroom.gradebook.opening import open_gradebook
    from classroom.gradebook.reading import copy_lateness, require_registered
    from classroom.marking.desk import Desk

    markers = _checked(marker or [])
    if merge != bool(files) or (merge and (packets or markers)):
        raise CourseError("--merge takes the markers' files, and nothing else.")
    if (packets and not markers) or ((question or names) and not packets):
        raise CourseError(
            "--packets needs a --marker for each; --question and --names are for packets."
        )
    course = this_course()
    loaded = assignment_of(course, assignment)
    with open_gradebook(course) as book:
        require_registered(book, assignment)
        desk = Desk(course, book, loaded)
        if merge:
            _merge(desk, files or [])
        elif packets:
            chosen = {loaded.graded_cell(typed) for typed in question or ()}
            questions = [q.id for q in desk.questions.values() if q.key[1] in chosen or not chosen]
            with progress("Computing outputs") as on_progress:
                _output_maker(desk, loaded, no_sandbox)(on_progress)
            _write_packets(desk, markers, questions, names)
        else:
            _serve(desk, markers, host, port, _output_maker(desk, loaded, no_sandbox))
        # Marking changes a score, and so a penalty that is a share of it.
        show_next(assignment, copy_lateness(course, book, assignment))


def _checked(markers: list[str]) -> list[str]:
    from classroom.marking.desk import INSTRUCTOR

    for name in markers:
        if not re.fullmatch(r"\w[\w .'-]{0,59}", name) or name.casefold() == INSTRUCTOR:
            raise CourseError(f"{name!r} cannot be a marker's name. Use one such as Ann or ta-1.")
    if len({name.casefold() for name in markers}) < len(markers):
        raise CourseError("Two markers have the same name.")
    return markers


def _output_maker(
    desk: "Desk", assignment: "Assignment", no_sandbox: bool
) -> Callable[[Callable[[int, int], None]], None]:
    """A function that runs, in the sandbox, the notebooks that were handed in without outputs."""
    from dataclasses import replace

    from classroom.grading.job import new_job, use_sandbox
    from classroom.grading.pool import grade_all
    from classroom.grading.run import cores
    from classroom.marking.work import keep_computed
    from classroom.publish.release import current_templates

    course, name = desk.course, desk.name
    lacking = {course.submitted / s / name: record for s, record in desk.lacking_outputs().items()}
    if not lacking:
        return lambda on_progress: None
    sandbox = use_sandbox(course, no_sandbox)
    with course.locked():
        templates, _ = current_templates(course, desk.book, assignment, confined=sandbox)
    job = replace(new_job(course, desk.book, assignment, templates, sandbox), run_skipped=True)

    def compute(on_progress: Callable[[int, int], None]) -> None:
        # One core is left for the markers.
        with contextlib.closing(grade_all(job, list(lacking), cores() - 1)) as results:
            for done, (folder, result) in enumerate(results, start=1):
                keep_computed(course, name, lacking[folder], result)
                on_progress(done, len(lacking))

    return compute


def _serve(
    desk: "Desk",
    markers: Sequence[str],
    host: str,
    port: int,
    compute: Callable[[Callable[[int, int], None]], None],
) -> None:
    import asyncio
    import socket

    from tornado.netutil import bind_sockets

    from classroom.gradebook.markers import link_token
    from classroom.marking.desk import INSTRUCTOR
    from classroom.marking.server import marking_server

    try:
        sockets = bind_sockets(port, host)
    except OSError as error:
        raise CourseError(
            f"{host}:{port} cannot be listened on: {error}. Give another --port."
        ) from error
    tokens = {link_token(desk.book, desk.name, name): name for name in [INSTRUCTOR, *markers]}
    desk.book.commit()
    shown = socket.getfqdn() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    say("Each link is private. Marks are saved as they are given; Ctrl-C stops the server.")
    for token, name in tokens.items():
        say(f"  {name}: http://{shown}:{sockets[0].getsockname()[1]}/{token}/")
    stopping = threading.Event()

    def stop_if_asked(done: int, total: int) -> None:
        if stopping.is_set():
            raise SystemExit

    async def listen() -> None:
        marking_server(desk, tokens).add_sockets(sockets)
        await asyncio.Event().wait()

    ahead = threading.Thread(target=compute, args=(stop_if_asked,))
    ahead.start()
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(listen())
    stopping.set()
    ahead.join()


def _write_packets(desk: "Desk", markers: list[str], questions: list[str], names: bool) -> None:
    from classroom.marking.packets import write_packets

    for path, count in write_packets(desk, markers, questions, names).items():
        say(f"Wrote {path}, with {counted(count, 'answer')}.")
    say("They hold the model answers and students' work, so send them privately.")
    say(f"Take the marks that come back with `mlcourse mark {desk.name} --merge FILE`.")


def _merge(desk: "Desk", files: list[Path]) -> None:
    from classroom.marking.packets import merge

    for path in files:
        merged = merge(desk, path)
        conflicts = counted(len(merged.conflicts), "conflict")
        say(
            f"{path.name}: {merged.taken} taken, {merged.known} merged before, {conflicts}.",
            style="bold",
        )
        for conflict in merged.conflicts:
            say(f"  Not taken. {conflict}", style="yellow")
