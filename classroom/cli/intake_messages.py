"""What the intake commands print."""

from collections.abc import Sequence
from datetime import tzinfo

from classroom.cli.console import say
from classroom.cli.mark_tables import NAMES_LISTED
from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.times import show_time
from classroom.gradebook.deadlines import OUR_PLUGIN, LatePolicy
from classroom.intake.collect import Collected
from classroom.intake.deadlines import deadlines
from classroom.intake.placing import EARLIER
from classroom.intake.roster import Loaded


def _list(lead: str, students: Sequence[str], style: str | None = None) -> None:
    if students:
        more = len(students) - NAMES_LISTED
        names = ", ".join(students[:NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")
        say(f"  {lead}: {names}", style=style)


def tell_loaded(loaded: Loaded) -> None:
    counts = len(loaded.added), len(loaded.updated), len(loaded.unchanged)
    say("{} students added, {} updated, {} unchanged.".format(*counts), style="bold")
    _list("Added", loaded.added)
    _list("Updated", loaded.updated)
    _list("Not in this file, and kept", loaded.absent)
    for note in loaded.notes:
        say(f"  {note}", style="yellow")


def tell_collected(assignment: str, result: Collected) -> None:
    new, replaced, dated, unchanged, older = (
        [student for student, found in result.outcomes.items() if found == outcome]
        for outcome in ("new", "replaced", "dated", "unchanged", "older")
    )
    say(
        f"{assignment}: {len(new)} new, {len(replaced)} replaced, "
        f"{len(unchanged + dated + older)} unchanged, {len(result.unmatched)} not collected.",
        style="bold",
    )
    _list(f"Replaced, with the earlier work kept in {EARLIER}/", replaced)
    _list("Given a hand-in time", dated)
    _list(f"Older than what is there, so kept in {EARLIER}/ (--force takes it)", older, "yellow")
    _list("Matched by name alone", result.by_name)
    _list("No work so far from", result.missing)
    _list("No hand-in time is known, so no penalty applies", result.without_time, "yellow")
    if result.late_without_time:
        say(
            f"  Canvas marks as late, but not by how much: {', '.join(result.late_without_time)}. "
            f"For a penalty to apply, run `mlcourse received {assignment} STUDENT WHEN`.",
            style="yellow",
        )
    for note in result.notes:
        say(f"  {note}", style="yellow")
    for name, reason in result.unmatched.items():
        say(f"  Not collected  {name}: {reason}.", style="red")
    if new or replaced or dated:
        say(f"Next: `mlcourse grade {assignment}`.")


def tell_deadlines(course: Course, assignment: str, zone: tzinfo | None) -> None:
    dates = deadlines(course, assignment)
    if dates.due is None:
        say(f"{assignment} has no due date.")
    else:
        say(f"{assignment} is due on {show_time(dates.due, zone)}.")
    for student, when in sorted(dates.extensions.items()):
        say(f"  {student} has until {show_time(max(when, dates.due or when), zone)}.")
    plugin = course.config.AssignLatePenalties.get("plugin_class", OUR_PLUGIN)
    if plugin != OUR_PLUGIN or "penalty_method" in course.config.LateSubmissionPlugin:
        say(f"Late penalties follow the nbgrader plugin that {CONFIG_FILE} sets.")
    elif (policy := course.settings("LatePolicy", LatePolicy)).percent_per_day:
        say(
            f"After {policy.grace_minutes:g} minutes of grace, each day or part of a day costs "
            f"{policy.percent_per_day:g}% of the score."
        )
    else:
        say(f"Late work loses nothing. c.LatePolicy in {CONFIG_FILE} changes that.")
