"""The roster."""

from dataclasses import dataclass

from classroom.gradebook.database import Book


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    canvas_id: str = ""
    # Other student numbers and logins.
    aliases: tuple[str, ...] = ()
    # False for a bare id that came with some work, and that no list has confirmed.
    is_listed: bool = False
    is_dropped: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Participant:
    """Who bears one of Moodle's participant numbers, and under which name."""

    student: str
    name: str


def students(book: Book) -> dict[str, Student]:
    """Everyone, dropped or not, by id."""
    aliases, dropped = book.stored("aliases", ""), dropped_students(book)
    return {
        row.id: Student(
            row.id,
            row.first_name or "",
            row.last_name or "",
            row.email or "",
            row.lms_user_id or "",
            tuple(aliases.get(row.id, ())),
            row.id in aliases or bool(row.first_name or row.last_name or row.email),
            row.id in dropped,
        )
        for row in book.rows("student")
    }


def save_student(book: Book, student: Student) -> None:
    add_if_new(book, student.id)
    details = {name: getattr(student, name) for name in ("first_name", "last_name", "email")}
    details["lms_user_id"] = student.canvas_id
    book.update("student", student.id, **{name: value or None for name, value in details.items()})
    book.store("aliases", "", student.id, list(student.aliases))


def add_if_new(book: Book, student: str, canvas_id: str = "") -> None:
    if book.row("student", id=student) is None:
        book.insert("student", {"id": student, "lms_user_id": canvas_id or None})


def remove_if_never_graded(book: Book, student: str) -> None:
    if book.row("submitted_assignment", student_id=student) is None:
        book.delete("student", student)
        book.store("aliases", "", student, None)


def set_canvas_id(book: Book, student: str, canvas_id: str) -> None:
    book.update("student", student, lms_user_id=canvas_id)


def dropped_students(book: Book) -> set[str]:
    return set(book.stored("dropped", ""))


def set_dropped(book: Book, student: str, dropped: bool) -> None:
    book.store("dropped", "", student, dropped or None)


def participants(book: Book) -> dict[str, Participant]:
    return {key: Participant(**value) for key, value in book.stored("participant", "").items()}


def save_participant(book: Book, number: str, participant: Participant) -> None:
    """Moodle numbers participants from one sequence for the whole site, so none is ever reused."""
    book.store("participant", "", number, vars(participant))
