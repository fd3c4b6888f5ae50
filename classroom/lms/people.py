"""Who is who: the gradebook's students, and how a row or a file name is matched to one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from classroom.course.errors import CourseError
from classroom.gradebook.database import Book
from classroom.gradebook.students import participants, students

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    """What one row or file name says of somebody. `ids` are student numbers and logins."""

    ids: tuple[str, ...] = ()
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    canvas_id: str = ""
    participant: str = ""
    line: int = 0

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def label(self) -> str:
        return self.name or next(iter(self.ids), "") or self.email or f"number {self.participant}"


@dataclass(frozen=True)
class Match:
    """A student's id, or the reason why there is none."""

    student: str | None
    reason: str = ""
    by_name: bool = False


def squashed(text: str) -> str:
    """Letters and digits alone, without case or accents, as names survive in file names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def folded(identifier: str) -> str:
    return unicodedata.normalize("NFC", identifier).casefold()


def why_unsafe(student: str) -> str | None:
    """Why this id could not name a folder on Linux, macOS and Windows alike."""
    if not re.fullmatch(r"[^\W_][\w.@+'-]*", student) or student.endswith("."):
        return "an id starts with a letter or digit, and may also hold . _ - @ + ' but no spaces"
    if len(student.encode()) > 100:
        return "it is over 100 bytes long"
    return "Windows reserves that name" if _DEVICES.fullmatch(student) else None


class Directory:
    """The students of a gradebook, by each thing that identifies them."""

    def __init__(self, book: Book) -> None:
        self.roster = students(book)
        self.students = {
            key: Person((key, *s.aliases), s.first_name, s.last_name, s.email, s.canvas_id)
            for key, s in self.roster.items()
        }
        # Grading adds bare ids of its own accord, and those make no roster.
        self.has_roster = any(student.is_listed for student in self.roster.values())
        self.participants = participants(book)
        self._by_canvas = {s.canvas_id: key for key, s in self.students.items() if s.canvas_id}
        self._by_identifier: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for key, student in self.students.items():
            for identifier in filter(None, (*student.ids, student.email)):
                self._by_identifier[folded(identifier)].add(key)
            for name in _spellings(student):
                self._by_name[name].add(key)

    def require(self, typed: str) -> str:
        """The student whose id, login or email an instructor typed."""
        found = {typed} if typed in self.students else self.identified(Person((typed,)))
        if len(found) != 1:
            raise CourseError(
                f"{typed!r} is not one student's id or email. `mlcourse roster` lists the students."
            )
        return found.pop()

    def identified(self, person: Person) -> set[str]:
        if person.canvas_id in self._by_canvas:
            return {self._by_canvas[person.canvas_id]}
        identifiers = filter(None, (*person.ids, person.email))
        return {key for text in identifiers for key in self._by_identifier.get(folded(text), ())}

    def namesakes(self, person: Person) -> set[str]:
        return set(self._by_name.get(squashed(person.name), ()))

    def match(self, people: Sequence[Person]) -> list[Match]:
        """A name decides only where no id can, and only if it is unique on both sides."""
        matches = [self._by_ids(person) for person in people]
        taken = {match.student for match in matches if match}
        bearers = Counter(squashed(person.name) for person in people)
        return [
            match or self._by_name_alone(person, taken, bearers[squashed(person.name)])
            for person, match in zip(people, matches, strict=True)
        ]

    def _by_ids(self, person: Person) -> Match | None:
        found = self.identified(person)
        if len(found) > 1:
            return Match(None, f"its ids and email point to {' and '.join(sorted(found))}")
        for key in found:
            known = self.students[key].canvas_id
            if person.canvas_id and known not in ("", person.canvas_id):
                return Match(None, f"{key} has the Canvas id {known}, not {person.canvas_id}")
            return Match(key)
        seen = self.participants.get(person.participant)
        if seen and seen.student in self.students and names_agree(seen.name, person.name):
            return Match(seen.student)
        # A plain list may use Canvas's numbers as its ids, but equal numbers can be chance too.
        same = self.students.get(person.canvas_id)
        if same and not same.canvas_id and _spellings(same) & {squashed(person.name)}:
            return Match(person.canvas_id)
        if same and not same.canvas_id and not same.name:
            return Match(person.canvas_id)
        return None

    def _by_name_alone(self, person: Person, taken: set[str | None], bearers: int) -> Match:
        found = self.namesakes(person)
        if not found or person.ids:
            return Match(None, "not on the roster")
        if len(found) > 1 or bearers > 1:
            return Match(None, "several students have this name")
        (key,) = found
        student = self.students[key]
        differs = (person.email and student.email) or (person.canvas_id and student.canvas_id)
        if differs or key in taken:
            return Match(None, f"not on the roster ({key} has this name, but another id or email)")
        return Match(key, by_name=True)


def names_agree(on_sheet: str, in_file_name: str) -> bool:
    """Some sites put the login before the name, and blind marking shows no name."""
    return not in_file_name or squashed(in_file_name).endswith(squashed(on_sheet))


def _spellings(student: Person) -> set[str]:
    return {squashed(student.name), squashed(student.last_name + student.first_name)} - {""}
