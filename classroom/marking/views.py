"""What the marking page is told. The server and a packet send it the same values."""

import base64
from collections import defaultdict
from dataclasses import asdict
from hashlib import sha256
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from classroom.gradebook.hand_marks import HandMark
from classroom.marking.answers import Answer
from classroom.marking.desk import INSTRUCTOR, Desk
from classroom.marking.questions import Question
from classroom.marking.work import Work
from classroom.pages.rendering import comment, render_page

View = dict[str, Any]
_COMMENTS_OFFERED = 30


def question_view(desk: Desk, question: Question) -> View:
    used = desk.piles[question.id].comments
    return {
        "id": question.id,
        "title": question.title,
        "isFunction": question.is_function,
        "max": question.max_points,
        "text": question.text,
        "model": question.model,
        "guidance": question.guidance,
        "rubric": [
            asdict(item) | {"html": comment(item.text)} for item in desk.rubrics[question.id]
        ],
        "comments": [
            {"text": text, "html": comment(text)} for text, _ in used.most_common(_COMMENTS_OFFERED)
        ],
    }


def answer_view(desk: Desk, answer: Answer, names: bool) -> View:
    first = answer.entries[0]
    shown = Work(desk.course, desk.name, first).shown()
    earlier = [e for e in answer.entries if e.cell.earlier_points is not None and not e.mark]
    remarks = [
        f"A different, earlier answer was given {entry.cell.earlier_points:g}, which "
        f"no longer counts. {entry.comment}"
        for entry in earlier[:1]
    ]
    if answer.mark and not answer.is_marked and not answer.is_flagged:
        remarks.append("An equal answer has this mark already. Enter gives it to this one too.")
    lacks = (
        desk.reader.paper(first.student, first.record).lacks_outputs and not first.cell.autograded
    )
    return summary_view(desk, answer, names) | {
        "state": answer.state,
        "answer": shown.answer,
        "context": shown.context,
        "outputs": "computed" if shown.is_computed else "awaited" if lacks else "saved",
        "start": first.cell.auto_points if first.cell.autograded else 0,
        "mark": asdict(answer.mark or HandMark(comment="" if earlier else first.comment)),
        "remarks": remarks,
    }


def summary_view(desk: Desk, answer: Answer, names: bool) -> View:
    cell = answer.entries[0].cell
    return {
        "id": answer.id,
        "label": ", ".join(entry.name for entry in answer.entries) if names else answer.label,
        "students": len(answer.entries),
        "excerpt": answer.excerpt,
        "isMarked": answer.is_marked,
        "isFlagged": answer.is_flagged,
        "items": answer.mark.items if answer.mark else (),
        "points": (cell.auto_points if cell.hand_points is None else cell.hand_points)
        if answer.is_marked
        else None,
    }


def progress_view(desk: Desk) -> list[View]:
    return [
        {
            "id": question.id,
            "title": question.title,
            "isFunction": question.is_function,
            "total": len(desk.piles[question.id].answers),
            "marked": desk.piles[question.id].marked,
        }
        for question in desk.questions.values()
    ]


def means_view(desk: Desk) -> list[View]:
    """Each marker's mean on each question, over the answers that they marked."""
    points = defaultdict(list)
    for question in desk.questions.values():
        for answer in desk.piles[question.id].answers.values():
            if answer.mark and (given := answer.entries[0].cell.hand_points) is not None:
                points[question.id, answer.mark.marker or "formgrader"].append(given)
    return [
        {
            "question": desk.questions[key].title,
            "marker": marker,
            "count": len(given),
            "mean": sum(given) / len(given),
        }
        for (key, marker), given in points.items()
    ]


def marking_page(assignment: str, marker: str, packet: View | None = None) -> bytes:
    """The page for the server or, with a packet, for offline use. Only its own script can run."""
    folder = files("classroom.marking") / "scripts"
    names = ("packet.js" if packet else "server.js", "page.js")
    script = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
    return render_page(
        "marking.html",
        assignment=assignment,
        marker=marker,
        is_instructor=marker == INSTRUCTOR and not packet,
        packet=packet,
        script=Markup(script),
        script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
