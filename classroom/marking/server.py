"""The marking page's server. A link gives that page, and nothing else of the course."""

import hmac
import json
import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from tornado import web
from tornado.httpserver import HTTPServer

from classroom.course.errors import CourseError
from classroom.gradebook.database import DatabaseError
from classroom.gradebook.rubrics import Item
from classroom.marking import views
from classroom.marking.answers import Answer
from classroom.marking.desk import INSTRUCTOR, Conflict, Desk
from classroom.marking.questions import Question
from classroom.marking.views import View
from classroom.marking.work import Work
from classroom.pages.rendering import comment

_LARGEST_REQUEST = 2**18


class Requests:
    """What one marker's page may ask. Each public method is a request of that name."""

    def __init__(self, desk: Desk, marker: str, sent: Mapping[str, Any]) -> None:
        self._desk, self._marker, self._sent = desk, marker, sent
        self._names = sent.get("names") is True

    def open(self) -> View:
        """A given answer, or else the next unmarked one."""
        desk = self._desk
        question = desk.question(self._sent.get("question") or next(iter(desk.questions), None))
        if answer := desk.piles[question.id].answers.get(str(self._sent.get("answer"))):
            return self._screen(question, answer)
        return self._next(
            question, may_move_on=not self._sent.get("question") or "after" in self._sent
        )

    def save(self) -> View:
        desk, sent, question = self._desk, self._sent, self._question()
        mark = desk.mark_from(question, sent.get("mark"), self._marker)
        try:
            desk.save(question, str(sent.get("after")), str(sent.get("state")), mark)
        except Conflict as conflict:
            return self._screen(question, self._in_its_place(question)) | {
                "conflict": str(conflict)
            }
        if question.is_function:
            return self._screen(question, desk.piles[question.id].answers[sent["after"]])
        return self._next(question, may_move_on=True)

    def undo(self) -> View:
        return self._screen(*self._desk.undo(self._marker))

    def item(self) -> View:
        desk, sent, question = self._desk, self._sent, self._question()
        match sent.get("seen"):
            case {"id": item_id, "points": points, "text": text}:
                try:
                    desk.change_item(
                        question, Item(item_id, points, text), sent.get("points"), sent.get("text")
                    )
                except Conflict as conflict:
                    return {
                        "question": views.question_view(desk, question),
                        "conflict": str(conflict),
                    }
                return {"question": views.question_view(desk, question)}
        with desk.writing():
            added = desk.add_item(question, sent.get("points"), sent.get("text"))
        return {"question": views.question_view(desk, question), "added": added.id}

    def list(self) -> View:
        answers = self._desk.piles[self._question().id].answers.values()
        return {"answers": [views.summary_view(self._desk, a, self._names) for a in answers]}

    def notebook(self) -> View:
        answer = self._desk.piles[self._question().id].answers.get(str(self._sent.get("answer")))
        if answer is None:
            raise CourseError("This answer has been replaced, or awaits regrading.")
        return {"blocks": Work(self._desk.course, self._desk.name, answer.entries[0]).whole()}

    def preview(self) -> View:
        return {"html": comment(str(self._sent.get("text")))}

    def means(self) -> View:
        if self._marker != INSTRUCTOR:
            raise CourseError("Only the instructor sees the markers' means.")
        return {"means": views.means_view(self._desk)}

    def _question(self) -> Question:
        return self._desk.question(self._sent.get("question"))

    def _next(self, question: Question, may_move_on: bool) -> View:
        others = [q for q in self._desk.questions.values() if q is not question and may_move_on]
        for candidate in [question, *others]:
            after = str(self._sent.get("after", "")) if candidate is question else ""
            if answer := self._desk.next_unmarked(candidate, self._marker, after):
                return self._screen(candidate, answer)
        return self._screen(question, None)

    def _in_its_place(self, question: Question) -> Answer | None:
        """The answer that the marker saw, or what its student has handed in since."""
        pile, seen = self._desk.piles[question.id], str(self._sent.get("after"))
        return pile.answers.get(seen) or pile.of_student.get(self._desk.shown_for.get(seen, ""))

    def _screen(self, question: Question, answer: Answer | None) -> View:
        desk = self._desk
        view = answer and views.answer_view(desk, answer, self._names)
        if answer and view:
            other = desk.held_by_others(self._marker).get(answer.id) or desk.in_packets.get(
                answer.id
            )
            if other not in (None, self._marker) and not (answer.is_marked or answer.is_flagged):
                view["remarks"].append(f"{other} has been given this answer to mark.")
            else:
                desk.hold(self._marker, answer)
            desk.shown_for[answer.id] = answer.entries[0].student
        return {
            "progress": views.progress_view(desk),
            "outdated": desk.reader.outdated,
            "question": views.question_view(desk, question),
            "answer": view,
        }


class _Handler(web.RequestHandler):
    def initialize(self, desk: Desk, markers: Mapping[str, str]) -> None:
        self._desk, self._markers = desk, markers

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def get(self, token: str, request: str) -> None:
        if request:
            raise web.HTTPError(405)
        self.write(views.marking_page(self._desk.name, self._marker(token)))

    def post(self, token: str, request: str) -> None:
        marker, headers = self._marker(token), self.request.headers
        origin = urlsplit(headers.get("Origin", "")).netloc
        # A proxy may change the host, so a browser's own word on the sender comes first.
        site = headers.get("Sec-Fetch-Site") or (
            "same-origin" if "Origin" not in headers or origin == self.request.host else ""
        )
        if site != "same-origin" or headers.get("Content-Type") != "application/json":
            raise web.HTTPError(403)
        if request.startswith("_") or request not in vars(Requests):
            raise web.HTTPError(404)
        try:
            sent = json.loads(self.request.body)
            if not isinstance(sent, dict):
                raise CourseError("The request is not an object.")
            self._desk.refresh()
            self.write(getattr(Requests(self._desk, marker, sent), request)())
        except (CourseError, json.JSONDecodeError, UnicodeError) as error:
            self.set_status(400)
            self.write({"error": str(error)})
        except DatabaseError as error:
            self.set_status(503)
            self.write({"error": f"Nothing was saved. The gradebook says: {error.orig}."})

    def _marker(self, token: str) -> str:
        for known, marker in self._markers.items():
            if hmac.compare_digest(known.encode(), token.encode()):
                return marker
        raise web.HTTPError(404)


def marking_server(desk: Desk, markers: Mapping[str, str]) -> HTTPServer:
    """`markers` maps each link's token to its marker. Requests are served one at a time."""
    for log in ("tornado.access", "tornado.general"):  # They would print the links.
        logging.getLogger(log).disabled = True
    route = r"/([\w-]+)/(\w*)", _Handler, {"desk": desk, "markers": markers}
    return HTTPServer(web.Application([route]), max_body_size=_LARGEST_REQUEST)
