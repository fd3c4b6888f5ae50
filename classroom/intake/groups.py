"""`mlcourse groups`: read who hands in together, from a list or from an LMS's own sheet."""

from collections import defaultdict

from classroom.intake.roster import people_of
from classroom.lms.class_list import Columns
from classroom.lms.people import Directory, squashed
from classroom.lms.sheets import Sheet

# What Moodle shows for somebody who is in none.
_NO_GROUP = {"", "defaultgroup", "nogroup", "notamemberofanygroup", "standardgruppe"}


def read_groups(sheet: Sheet, directory: Directory, title: str | None) -> dict[str, list[str]]:
    """Each group's members. A row that names no student of the roster refuses the whole file."""
    columns = [sheet.require(title)] if title else sheet.with_role("group")
    if len(columns) != 1:
        advice = f"name the column of groups with --group-column, from {sheet.listed()}."
        raise sheet.error(sheet.header_line, advice)
    people = people_of(sheet, Columns())
    members: dict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    group_of: dict[str, str] = {}
    for person, match in zip(people, directory.match(people), strict=True):
        typed = sheet.rows[person.line][columns[0]]
        if squashed(typed) in _NO_GROUP:
            continue
        if match.student is None:
            raise sheet.error(
                person.line, f"{person.label} is {match.reason}. Load the roster first."
            )
        # File names keep only a name's letters and digits, so those must tell the groups apart.
        name = spellings.setdefault(squashed(typed), typed)
        if name.casefold().split() != typed.casefold().split():
            raise sheet.error(person.line, f"{typed!r} and {name!r} are too alike. Rename one.")
        if group_of.setdefault(match.student, name) != name:
            raise sheet.error(person.line, f"{match.student} is in {group_of[match.student]} too.")
        members[name] += {match.student} - set(members[name])
    return dict(members)
