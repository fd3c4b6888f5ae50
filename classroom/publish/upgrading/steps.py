"""An upgrade and its undoing, each prepared first and then carried out. Hold the course's lock."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from classroom.course.errors import CourseError
from classroom.course.folder import Course
from classroom.course.protection import VERSION_FILE
from classroom.gradebook.database import Book
from classroom.publish.upgrading.journal import AFTER, BEFORE, EARLIER, OURS, Journal
from classroom.publish.upgrading.outlines import NotANotebook, outline_of
from classroom.publish.upgrading.places import content_at, place_of
from classroom.publish.upgrading.planning import Plan, Planner
from classroom.publish.upgrading.record import (
    Record,
    inferred_record,
    read_record,
    unrecorded_outlines,
)
from classroom.publish.upgrading.students_copies import remember_release


@dataclass(frozen=True)
class Upgrade:
    course: Course
    plan: Plan
    before: Record
    after: Record
    # The journal of a run that was stopped.
    unfinished: Journal | None

    @classmethod
    def prepare(
        cls, course: Course, book: Book | None, ours: Mapping[str, bytes], include: Collection[str]
    ) -> "Upgrade":
        journal, new = Journal.latest(course), Record.of(ours)
        unfinished = journal if journal and not journal.is_finished else None
        before = read_record(course.root)
        if before is None:
            before = _noted(unfinished, BEFORE) if unfinished else _inferred(course, new)
        base = before
        if unfinished:
            noted, written = _noted(unfinished, AFTER), unfinished.copies(AFTER)
            done = [p for p in unfinished.paths if _present(course, p) == written.get(p)]
            base = _with_entries(before, noted, done)
        plan = Planner(course, book, base.files, ours).plan(include)
        after = _with_entries(new, base, plan.postponed)
        return cls(course, plan, before, after, unfinished)

    @property
    def is_needed(self) -> bool:
        return bool(self.plan.changes or self.unfinished) or self.before != self.after

    def carry_out(self) -> None:
        _require_unchanged(self.course, self.plan)
        journal = self.unfinished or Journal.next(self.course)
        if not self.unfinished:
            journal.put(journal.folder / BEFORE / VERSION_FILE, self.before.as_bytes())
        journal.put(journal.folder / AFTER / VERSION_FILE, self.after.as_bytes())
        for change in self.plan.changes:
            journal.put(journal.folder / BEFORE / change.path, change.before)
            journal.put(journal.folder / AFTER / change.path, change.after)
        _keep_alternatives(journal, OURS, self.plan)
        journal = journal.saved(
            paths=sorted({*journal.paths, *(change.path for change in self.plan.changes)}),
            included=sorted({*journal.included, *self.plan.included}),
        )
        _write_files(self.course, journal, self.plan)
        journal.put(self.course.root / VERSION_FILE, self.after.as_bytes())
        journal.saved(is_finished=True)


@dataclass(frozen=True)
class Undoing:
    """The same merge, from what the upgrade wrote back to what it found. Later edits stay."""

    course: Course
    plan: Plan
    before: Record
    after: Record
    journal: Journal
    is_needed = True

    @classmethod
    def prepare(cls, course: Course, book: Book | None, include: Collection[str]) -> "Undoing":
        current, journal = read_record(course.root), Journal.latest(course)
        if journal is None:
            raise CourseError("No `mlcourse upgrade` is left to undo.")
        current = current or _noted(journal, AFTER)
        written, earlier = journal.copies(AFTER), _noted(journal, BEFORE)
        base = {path: outline_of(path, content) for path, content in written.items()}
        planner = Planner(course, book, base, journal.copies(BEFORE), written)
        plan = planner.plan({*include, *journal.included})
        if plan.postponed:
            kept = _with_entries(earlier, _noted(journal, AFTER), plan.postponed)
            earlier = replace(kept, version=current.version, is_inferred=False)
        return cls(course, plan, current, earlier, journal)

    def carry_out(self) -> None:
        _require_unchanged(self.course, self.plan)
        journal = self.journal.saved(is_finished=False)
        # With the earlier record, a half-undone folder is a half-upgraded one.
        record = None if self.after.is_inferred else self.after.as_bytes()
        journal.put(self.course.root / VERSION_FILE, record)
        _keep_alternatives(journal, EARLIER, self.plan)
        _write_files(self.course, journal, self.plan)
        left = sorted(self.plan.postponed)
        journal.saved(paths=left, is_finished=True, is_undone=not left)


def _keep_alternatives(journal: Journal, side: str, plan: Plan) -> None:
    for change in plan.changes:
        if change.alternative is not None:
            journal.put(journal.folder / side / change.path, change.alternative)


def _write_files(course: Course, journal: Journal, plan: Plan) -> None:
    for name in plan.included:
        start = f"release/{name}/"
        replaced = (c for c in plan.changes if c.path.startswith(start))
        if files := {c.path.removeprefix(start): c.before for c in replaced if c.before}:
            remember_release(course, name, files)
    for change in plan.changes:
        if change.after != change.before:
            journal.put(place := place_of(course, change.path), change.after)
            if change.after is None and change.path.count("/") > 1:
                with suppress(OSError):  # Unless it is empty.
                    place.parent.rmdir()


def _require_unchanged(course: Course, plan: Plan) -> None:
    for change in plan.changes:
        if _present(course, change.path) != change.before:
            raise CourseError(
                f"{change.path} was saved while this command waited. Nothing was changed; run it "
                "again."
            )


def _present(course: Course, path: str) -> bytes | None:
    return content_at(place_of(course, path))


def _noted(journal: Journal, side: str) -> Record:
    if record := read_record(journal.folder / side):
        return record
    raise CourseError(
        f"{journal.folder / side / VERSION_FILE} is missing. Move {journal.folder} away to go on; "
        "that upgrade can then not be undone."
    )


def _with_entries(record: Record, other: Record, paths: Collection[str]) -> Record:
    """With what `other` says of these files, even that they do not exist."""
    files = {path: outline for path, outline in record.files.items() if path not in paths}
    files |= {path: outline for path, outline in other.files.items() if path in paths}
    return replace(record, files=dict(sorted(files.items())))


def _inferred(course: Course, installed: Record) -> Record:
    known, theirs = unrecorded_outlines(), {}
    for path, outline in installed.files.items():  # Its record may have been lost.
        known.setdefault(path, {})[installed.version] = outline
    for path in known:
        if (content := _present(course, path)) is not None:
            with suppress(NotANotebook):
                theirs[path] = outline_of(path, content)
    return inferred_record(known, theirs)
