"""Decide whose each upload is."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from classroom.course.folder import Course
from classroom.gradebook.database import Book
from classroom.gradebook.groups import Group
from classroom.gradebook.students import add_if_new, set_canvas_id
from classroom.intake.roster import remember
from classroom.intake.uploads import Upload
from classroom.lms.people import Directory, Match, Person, folded, names_agree, squashed, why_unsafe


def match_uploads(
    course: Course,
    book: Book,
    directory: Directory,
    uploads: list[Upload],
    rows: list[Person],
    groups: Mapping[str, Group],
    groups_on_sheet: Collection[str],
    unmatched: dict[str, str],
) -> tuple[dict[str, list[Upload]], list[str]]:
    """The uploads for each student's folder, and the students who were matched by name alone."""
    on_sheet = {}
    for row, match in zip(rows, directory.match(rows), strict=True):
        on_sheet[row.canvas_id, row.participant] = row, match
        if match.student and not match.by_name:
            remember(book, row, match.student)
            if row.canvas_id:
                set_canvas_id(book, match.student, row.canvas_id)

    people = list(dict.fromkeys(upload.person for upload in uploads))
    # A file or folder may bear a student's name in place of their id.
    readings = [
        Person(last_name=p.ids[0]) if p.ids and not directory.identified(p) else p for p in people
    ]
    matches = dict(zip(people, directory.match(readings), strict=True))
    folders = {folded(path.name): path.name for path in course.submitted.glob("[!.]*")}
    by_name = {squashed(group.name): group for group in groups.values()}
    for person, match in matches.items():
        # Moodle numbers a group apart from its participants, so its number says nothing here.
        if (group := by_name.get(squashed(person.name) or squashed("".join(person.ids)))) and (
            person.participant or not directory.identified(person)
        ):
            matches[person] = Match(group.holder)
        elif person.participant and squashed(person.name) in map(squashed, groups_on_sheet):
            matches[person] = Match(
                None, "it is a group's; give the worksheet to `mlcourse groups`"
            )
        elif rows and (person.canvas_id or person.participant):
            matches[person] = _through_sheet(person, on_sheet)
        elif not match.student and not directory.has_roster:
            matches[person] = _unlisted(book, person, folders)
        elif not match.student and not person.ids:
            matches[person] = replace(match, reason=f"{match.reason}; try --sheet")

    matched = defaultdict(list)
    for upload in uploads:
        if (match := matches[upload.person]).student:
            group = groups.get(match.student)
            matched[group.holder if group else match.student].append(upload)
        else:
            unmatched[upload.origin] = match.reason
    for student, theirs in list(matched.items()):
        in_order = all(u.file_id for u in theirs) or all(u.handed_in for u in theirs)
        if not in_order and len({upload.digest for upload in theirs}) > 1:
            for upload in matched.pop(student):
                unmatched[upload.origin] = f"{student} has several, in no known order"
    return matched, sorted(s for s in matched if matches[matched[s][-1].person].by_name)


def _through_sheet(person: Person, on_sheet: dict[tuple[str, str], tuple[Person, Match]]) -> Match:
    if (found := on_sheet.get((person.canvas_id, person.participant))) is None:
        return Match(None, "its number is not on the sheet; is that this assignment's, and recent?")
    row, match = found
    if person.participant and not names_agree(row.name, person.name):
        return Match(None, f"on the sheet, this number is {row.name}")
    return match


def _unlisted(book: Book, person: Person, folders: dict[str, str]) -> Match:
    """With no roster, the id that the file carries becomes the student's."""
    student = person.ids[0] if person.ids else person.canvas_id
    if not student:
        return Match(None, "there is no roster, and Moodle's file names hold no id; give --sheet")
    if reason := why_unsafe(student):
        return Match(None, f"there is no roster, and its name is no id: {reason}")
    if (other := folders.setdefault(folded(student), student)) != student:
        return Match(None, f"{student} and {other} differ only in letter case")
    add_if_new(book, student, person.canvas_id)
    return Match(student)
