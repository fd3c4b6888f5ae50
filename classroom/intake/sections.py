"""`mlcourse sections`: read who is in which section, from a list or from Canvas's gradebook."""

from classroom.intake.roster import people_of
from classroom.lms.class_list import Columns
from classroom.lms.people import Directory
from classroom.lms.sheets import Sheet


def read_sections(sheet: Sheet, directory: Directory, title: str | None) -> dict[str, str]:
    """By student. One with several rows is in several sections."""
    column = sheet.require(title) if title else sheet.titled("section", "sections")
    if column is None:
        advice = f"name the column of sections with --column, from {sheet.listed()}."
        raise sheet.error(sheet.header_line, advice)
    people = people_of(sheet, Columns())
    found: dict[str, dict[str, None]] = {}
    for person, match in zip(people, directory.match(people), strict=True):
        if section := sheet.rows[person.line][column]:
            if match.student is None:
                message = f"{person.label}: {match.reason}. Load the roster first."
                raise sheet.error(person.line, message)
            found.setdefault(match.student, {})[section] = None
    return {student: " and ".join(listed) for student, listed in found.items()}
