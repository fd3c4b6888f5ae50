"""The command that brings a course folder up to the installed version."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from classroom.cli.console import say
from classroom.course.errors import CourseError
from classroom.course.wording import counted

if TYPE_CHECKING:
    from classroom.course.folder import Course
    from classroom.publish.upgrading.planning import Plan

Include = Annotated[
    list[str] | None,
    typer.Option(metavar="ASSIGNMENT", help="Change it though students may have it; repeatable."),
]


def upgrade(
    include: Include = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take the last upgrade back.")] = False,
) -> None:
    """Bring this folder up to the installed version, and keep your edits."""
    from classroom.course.folder import Course
    from classroom.course.protection import share_new_files
    from classroom.gradebook.opening import has_gradebook, open_gradebook
    from classroom.publish.new_course import fresh_files
    from classroom.publish.upgrading.record import read_record
    from classroom.publish.upgrading.steps import Undoing, Upgrade

    course, names = Course.here(), include or []
    if (course.root / "classroom" / "__init__.py").exists():
        raise CourseError("This folder is a clone of mlcourse. Upgrade it with `git pull`.")
    read_record(course.root)  # A newer version's folder is refused before anything else is read.
    for name in names:
        course.require_assignment(name)
    share_new_files(course)
    with course.locked():
        # An old gradebook is converted as it is opened, against the tests that gave its marks.
        with open_gradebook(course) if has_gradebook(course) else nullcontext() as book:
            step: Upgrade | Undoing = (
                Undoing.prepare(course, book, names)
                if undo
                else Upgrade.prepare(course, book, fresh_files(), names)
            )
        if step.is_needed:
            if isinstance(step, Upgrade) and step.unfinished:
                say("The last run was stopped half-way. This one finishes the upgrade.")
            versions = dict.fromkeys([step.before.version, step.after.version])
            say(f"{'Undoing' if undo else 'Upgrading'}: mlcourse {' to '.join(versions)}.")
        else:
            say(f"There is nothing to do: this folder is at mlcourse {step.after.version}.")
        _show(course, step.plan)
        if step.is_needed:
            if dry_run or not (yes or typer.confirm("Go ahead?")):
                say("Nothing was changed.")
                return
            step.carry_out()
            say("Undone." if undo else "Upgraded. `mlcourse upgrade --undo` takes it back.")
        _say_what_is_left(course, step.plan)


def _show(course: "Course", plan: "Plan") -> None:
    from classroom.publish.upgrading.places import place_of

    for change in plan.changes:
        say(f"  {change.action:<7}{_short(course, place_of(course, change.path))}")
        for conflict in change.conflicts:
            say(f"           conflict, {conflict}", style="yellow")
    if conflicts := sum(len(change.conflicts) for change in plan.changes):
        say(f"{counted(conflicts, 'conflict')}: there, your version stays.", style="yellow")
    for name, reason in plan.left_alone.items():
        say(f"{name} is left alone: {reason}.")
    for name in filter(course.submitters, plan.included):
        say(
            f"{name} has students' work. Its marks keep their points. If its tests end up other "
            f"than those that gave them, they are outdated until `mlcourse grade {name}`.",
            style="yellow",
        )


def _say_what_is_left(course: "Course", plan: "Plan") -> None:
    from classroom.publish.project_secret import PROJECT, has_published_secret
    from classroom.publish.upgrading.journal import copies_to_compare
    from classroom.publish.upgrading.places import assignment_in, content_at, place_of
    from classroom.publish.upgrading.planning import Action

    if copies := copies_to_compare(course):
        say("The other side of each conflict is in these copies. Delete each when you are done:")
        for path in copies:
            say(f"  {_short(course, path)}")
    merged = [assignment_in(c.path) for c in plan.changes if c.action == Action.MERGE]
    for name in sorted({*filter(None, merged), *plan.included}):
        say(f"Run `mlcourse release {name}` to check that its model answers earn full marks.")
    project = place_of(course, PROJECT)
    if has_published_secret(content_at(project) or b""):
        say(
            f"{_short(course, project)} has the secret that comes with every copy of mlcourse. "
            "Unless the project is graded already, type another after `secret=`.",
            style="yellow",
        )


def _short(course: "Course", path: Path) -> Path:
    return path.relative_to(course.root) if path.is_relative_to(course.root) else path
