"""Who hands in together. A group's work lies in one member's folder, and counts for them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from classroom.course.folder import Course
from classroom.course.submissions import work_in
from classroom.gradebook.database import Book
from classroom.gradebook.decisions import Decisions, decisions


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[str, ...]
    # The member whose folder has the work, or will have it.
    holder: str
    # Whether other members' folders hold different work.
    is_divided: bool = False


def group_members(book: Book, assignment: str) -> dict[str, list[str]]:
    return book.stored("groups", assignment).get("", {})


def save_groups(book: Book, assignment: str, members: Mapping[str, Sequence[str]]) -> None:
    book.store("groups", assignment, "", {name: sorted(m) for name, m in members.items()} or None)


def groups_by_student(course: Course, book: Book, assignment: str) -> dict[str, Group]:
    found: dict[str, Group] = {}
    listed = group_members(book, assignment)
    decided = decisions(book, assignment) if listed else {}
    for name, members in listed.items():
        folders = {member: course.submitted / member / assignment for member in members}
        works = {m: work_in(course, f).digest for m, f in folders.items() if f.is_dir()}
        counting = {m: d for m, d in works.items() if d != decided.get(m, Decisions()).withdrawn}
        holder = next(iter(counting or works or members))
        group = Group(name, tuple(members), holder, len(set(counting.values())) > 1)
        found |= dict.fromkeys(members, group)
    return found
