"""What bringing a folder from one version to another would do to each file. It writes nothing."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from classroom.course.assignment import assignment_of
from classroom.course.errors import CourseError
from classroom.course.folder import CONFIG_FILE, Course
from classroom.course.notebooks import parse_notebook
from classroom.gradebook import assignments
from classroom.gradebook.database import Book
from classroom.publish.upgrading.merging_notebooks import Merged, merged_notebook
from classroom.publish.upgrading.merging_text import merged_text
from classroom.publish.upgrading.outlines import NotANotebook, Outline, outline_of
from classroom.publish.upgrading.places import assignment_in, content_at, is_linked, place_of
from classroom.publish.upgrading.students_copies import why_students_may_have
from classroom.publish.upgrading.three_way import Conflict


class Action(StrEnum):
    ADD = "add"
    RENEW = "renew"
    MERGE = "merge"
    REMOVE = "remove"
    KEEP = "keep"


@dataclass(frozen=True)
class Change:
    path: str
    action: Action
    # None where there is no file.
    before: bytes | None
    after: bytes | None
    conflicts: tuple[str, ...] = ()
    alternative: bytes | None = None


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    # What is left for a later run: by assignment or file, why; and the paths that this covers.
    left_alone: dict[str, str] = field(default_factory=dict)
    postponed: set[str] = field(default_factory=set)
    # The assignments that change although students may have them.
    included: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Planner:
    course: Course
    book: Book | None
    base: Mapping[str, Outline]
    ours: Mapping[str, bytes]
    # Given when an upgrade is undone: what it wrote. A file that is still so needs no merging.
    written: Mapping[str, bytes] | None = None

    def plan(self, include: Collection[str]) -> Plan:
        groups: dict[str, list[str]] = {}
        for path in sorted(self.base.keys() | self.ours.keys()):
            groups.setdefault(assignment_in(path) or path, []).append(path)
        plan = Plan()
        for name, paths in groups.items():
            try:
                if assignment_in(paths[0]):
                    self._plan_assignment(plan, name, paths, name in include)
                else:
                    plan.changes += self._changes(paths)
            except _Postponed as reason:
                plan.left_alone[name] = str(reason)
                plan.postponed.update(paths)
        return plan

    def _plan_assignment(self, plan: Plan, name: str, paths: list[str], is_asked: bool) -> None:
        is_known = any(path.startswith("source/") and path in self.base for path in paths)
        if not is_known and self.written is None and self._has_own_notebook(name, paths):
            raise _Postponed("you have an assignment of that name; rename it to get ours")
        changes = self._changes(paths)
        if is_known and name not in self.course.assignments():  # The instructor deleted it.
            changes = [change for change in changes if change.action == Action.REMOVE]
        if any(change.conflicts and change.path not in self.ours for change in changes):
            # What the instructor keeps may need the other files that we removed.
            changes = [change for change in changes if change.action != Action.REMOVE]
        if changes and (sign := why_students_may_have(self.course, self.book, name)):
            if not is_asked:
                raise _Postponed(f"{sign}; `--include {name}` changes it all the same")
            self._require_room(name, changes)
            plan.included.append(name)
        plan.changes += changes

    def _has_own_notebook(self, name: str, paths: list[str]) -> bool:
        ours = {place_of(self.course, path): self.ours.get(path) for path in paths}
        found = (self.course.source / name).glob("*.ipynb")
        return any(ours.get(place) != content_at(place) for place in found)

    def _require_room(self, name: str, changes: list[Change]) -> None:
        if not self.book or name not in self.course.assignments():
            return
        notebooks = dict(assignment_of(self.course, name).notebooks)
        for change in changes:
            place = place_of(self.course, change.path)
            if place.parent == self.course.source / name and place.suffix == ".ipynb":
                notebooks.pop(place.stem, None)
                notebooks |= {place.stem: parse_notebook(change.after)} if change.after else {}
        try:
            assignments.require_room(self.book, name, notebooks)
        except CourseError:
            raise _Postponed("it has graded work, and would gain or lose nbgrader cells") from None

    def _changes(self, paths: list[str]) -> list[Change]:
        changes = []
        for path in paths:
            try:
                change = self._change(path)
            except NotANotebook:
                if path.startswith("release/"):
                    continue
                raise _Postponed(f"{path} is not a notebook; mend it, and run this again") from None
            if change and (change.after != change.before or change.conflicts):
                if is_linked(self.course, path):
                    raise _Postponed(f"{path} is reached through a link")
                changes.append(change)
        return changes

    def _change(self, path: str) -> Change | None:
        place = place_of(self.course, path)
        base, theirs, ours = self.base.get(path), content_at(place), self.ours.get(path)
        our_outline = None if ours is None else outline_of(path, ours)
        if our_outline == base:
            return None
        if theirs is None:
            is_new = base is None and not place.exists()
            return Change(path, Action.ADD, None, ours) if is_new else None
        their_outline = outline_of(path, theirs)
        if their_outline == our_outline:
            return None
        if their_outline != base and path.startswith("release/"):
            return None  # Someone worked in it, or released their own. `release` sees to that.
        if ours is None:
            if their_outline == base:
                return Change(path, Action.REMOVE, theirs, None)
            return Change(path, Action.KEEP, theirs, theirs, ("you changed it, and we removed it",))
        try:
            if base is None:
                raise Conflict("we both added it")
            merged = self._merged(path, base, theirs, ours, is_untouched=their_outline == base)
        except Conflict as conflict:
            merged = Merged(theirs, (str(conflict) or "we both changed the same lines",), ours)
        action = Action.KEEP if merged.content == theirs else Action.MERGE
        if action == Action.MERGE and outline_of(path, merged.content) == our_outline:
            action = Action.RENEW
        return Change(path, action, theirs, merged.content, merged.conflicts, merged.alternative)

    def _merged(
        self, path: str, base: Outline, theirs: bytes, ours: bytes, is_untouched: bool
    ) -> Merged:
        if self.written and theirs == self.written.get(path) and path != CONFIG_FILE:
            return Merged(ours)
        if "cells" in base:
            return merged_notebook(path, base, theirs, ours)
        if "lines" in base:
            return Merged(merged_text(self.course, path, base, theirs, ours))
        if is_untouched:
            return Merged(ours)
        raise Conflict("we both changed it")


class _Postponed(Exception):
    """Why a file or an assignment is left alone this time."""
