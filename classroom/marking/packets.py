"""Marking offline: one file goes to each marker, and one file of marks comes back."""

import itertools
import json
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from classroom.course.errors import CourseError
from classroom.course.files import next_numbered, write_whole
from classroom.gradebook.hand_marks import HandMark
from classroom.gradebook.markers import Packet, packets, save_packet
from classroom.gradebook.marks import CellMark
from classroom.marking import views
from classroom.marking.answers import Answer, digest
from classroom.marking.desk import Desk
from classroom.marking.questions import Question
from classroom.marking.work import Work

FORMAT_VERSION = 1
_LARGEST_FILE = 20 * 2**20


@dataclass
class Merged:
    taken: int = 0
    known: int = 0
    conflicts: list[str] = field(default_factory=list)


def write_packets(
    desk: Desk, markers: Sequence[str], questions: Collection[str], names: bool
) -> dict[Path, int]:
    """Deal out these questions' unmarked answers. Returns each file with its number of answers."""
    waiting = [
        (question, answer)
        for question in desk.questions.values()
        for answer in desk.piles[question.id].answers.values()
        if question.id in questions and not answer.is_marked and not answer.is_flagged
    ]
    if not waiting:
        raise CourseError(f"No answer to {desk.name} awaits a marker.")
    folder, written = next_numbered(desk.course.root / "packets" / desk.name), {}
    dealt = {answer.id for _, answer in waiting}
    with desk.writing():
        for packet_id, packet in packets(desk.book, desk.name).items():
            kept = [answer for answer in packet.reserved if answer not in dealt]
            save_packet(desk.book, desk.name, packet_id, replace(packet, reserved=kept))
    # In runs, not in turns, so that a marker has as few questions as can be.
    ends = [len(waiting) * n // len(markers) for n in range(len(markers) + 1)]
    for marker, (start, end) in zip(markers, itertools.pairwise(ends), strict=True):
        share, packet_id = waiting[start:end], uuid.uuid4().hex
        if not share:
            continue
        content = _contents(desk, share, names) | {"id": packet_id, "version": FORMAT_VERSION}
        path = folder / f"{desk.name}-{marker}.html"
        content["file"] = path.stem
        states = {a.id: {entry.student: entry.state for entry in a.entries} for _, a in share}
        save_packet(desk.book, desk.name, packet_id, Packet(marker, states, list(states)))
        write_whole(path, views.marking_page(desk.name, marker, content))
        desk.book.commit()
        written[path] = len(share)
    return written


def _contents(desk: Desk, share: Sequence[tuple[Question, Answer]], names: bool) -> views.View:
    """Most plots and texts are the same for the whole class, so each is in the file once."""
    blocks: dict[str, str] = {}

    def stored(found: list[str]) -> list[str]:
        keys = [digest(block) for block in found]
        blocks.update(zip(keys, found, strict=True))
        return keys

    questions: dict[str, views.View] = {}
    for question, answer in share:
        view = views.answer_view(desk, answer, names)
        view |= {part: stored(view[part]) for part in ("answer", "context")}
        view["notebook"] = stored(Work(desk.course, desk.name, answer.entries[0]).whole())
        if question.id not in questions:
            questions[question.id] = views.question_view(desk, question) | {"answers": []}
        questions[question.id]["answers"].append(view)
    return {"questions": list(questions.values()), "blocks": blocks}


def merge(desk: Desk, path: Path) -> Merged:
    """Take a file's marks, but none that would replace what its marker did not see."""
    sent, merged = _read(path), Merged()
    with desk.writing():
        packet = packets(desk.book, desk.name).get(sent["packet"])
        if packet is None:
            raise CourseError(f"{path.name} is not from a packet of {desk.name} in this course.")
        try:
            for answer_id, change in sent["marks"].items():
                if change["number"] <= packet.merged.get(answer_id, 0):
                    merged.known += 1
                else:
                    _merge_one(desk, packet, answer_id, change, sent["items"], merged)
        except (KeyError, TypeError, AttributeError) as error:
            raise CourseError(
                f"{path.name} is damaged ({error!r}). Nothing was taken from it."
            ) from error
        save_packet(desk.book, desk.name, sent["packet"], packet)
    return merged


def _merge_one(
    desk: Desk, packet: Packet, answer_id: str, change: Any, new_items: Any, merged: Merged
) -> None:
    question, seen, mark = desk.question(change["question"]), packet.states[answer_id], None
    if sent := change["mark"]:
        ids = [
            desk.add_item(question, new_items[key]["points"], new_items[key]["text"]).id
            if key in new_items
            else key
            for key in sent["items"]
        ]
        mark = desk.mark_from(question, sent | {"items": ids}, packet.marker)
    conflicts = []
    for student, state in seen.items():
        entry = desk.piles[question.id].entry_of(student)
        if entry is None or not desk.is_unchanged_on_disk(entry):
            now = "the work is no longer current"
        elif entry.state.partition("/")[0] != state.partition("/")[0]:
            now = "the student has handed in another answer"
        elif entry.state not in (state, replace(entry, mark=mark).state):
            who = (entry.mark and entry.mark.marker) or "somebody"
            now = f"{who} has since given {_described(desk, question, entry.mark)}"
        else:
            desk.apply(question, [entry], mark)
            seen[student] = entry.state
            continue
        theirs = _described(desk, question, mark)
        conflicts.append(f"{question.title}, {student}: {packet.marker} gave {theirs}, but {now}.")
    merged.conflicts += conflicts
    if not conflicts:
        merged.taken += 1
        packet.merged[answer_id] = change["number"]


def _described(desk: Desk, question: Question, mark: HandMark | None) -> str:
    if mark is None:
        return "no mark"
    cell = CellMark(*question.key, "", question.max_points, autograded=False)
    points = f"{mark.total(desk.rubrics[question.id], cell):g} of {question.max_points:g}"
    return f"{points} ({mark.comment!r})" if mark.comment else points


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _LARGEST_FILE:
        raise CourseError(
            f"{path.name} is over {_LARGEST_FILE >> 20} MB, so it is no file of marks."
        )
    try:
        sent = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        sent = None
    match sent:
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise CourseError(f"{path.name} comes from a newer mlcourse. Upgrade to read it.")
        case {"version": int(), "packet": str(), "marks": dict(), "items": dict()}:
            return sent
    raise CourseError(
        f"{path.name} is not a file of marks. The marker makes one with "
        "Save marks to a file, at the top of their packet."
    )
