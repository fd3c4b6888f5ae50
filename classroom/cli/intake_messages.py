"""What the intake commands print."""

from classroom.cli.console import say, say_names
from classroom.intake.collect import Collected
from classroom.intake.roster import Loaded


def tell_loaded(loaded: Loaded) -> None:
    counts = len(loaded.added), len(loaded.updated), len(loaded.unchanged)
    say("{} students added, {} updated, {} unchanged.".format(*counts), style="bold")
    say_names("Added", loaded.added)
    say_names("Updated", loaded.updated)
    say_names("Not in this file, and kept", loaded.absent)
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
    say_names("Replaced, with the earlier work kept in superseded/", replaced)
    say_names("Given a hand-in time", dated)
    say_names(
        "Older than what is there, so kept in superseded/ (--force takes it)", older, "yellow"
    )
    say_names("Matched by name alone", result.by_name)
    say_names("No work so far from", result.missing)
    say_names("No hand-in time is known for", result.without_time, "yellow")
    if result.late_without_time:
        say(
            f"  Canvas marks as late, but not by how much: {', '.join(result.late_without_time)}. "
            f"A late policy needs `mlcourse received {assignment} STUDENT WHEN`.",
            style="yellow",
        )
    for note in result.notes:
        say(f"  {note}", style="yellow")
    for name, reason in result.unmatched.items():
        say(f"  Not collected  {name}: {reason}.", style="red")
    if new or replaced or dated:
        say(f"Next: `mlcourse grade {assignment}`.")
