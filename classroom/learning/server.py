"""Serves the learner's pages to a browser on this machine, so that their marks can be kept."""

import json
import logging
import secrets

from tornado import web
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from classroom.learning.home import Home
from classroom.learning.requests import answer

_LARGEST_REQUEST = 2**16


class _Handler(web.RequestHandler):
    def initialize(self, home: Home) -> None:
        self._home = home

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def get(self, page: str) -> None:
        reply = answer(self._home, {"page": page})
        if "error" in reply:
            self.set_status(404)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.write(reply.get("error") or reply["html"])

    def post(self, page: str) -> None:
        """It takes a mark, and no request to run anything."""
        if self.request.headers.get("Content-Type") != "application/json":
            raise web.HTTPError(403)
        try:
            self.write(answer(self._home, {"mark": json.loads(self.request.body)["mark"]}))
        except (ValueError, KeyError, TypeError) as error:
            raise web.HTTPError(400) from error


def serve(home: Home) -> tuple[HTTPServer, str]:
    """Starts it on the running loop. A secret in its address keeps other accounts out."""
    for log in ("tornado.access", "tornado.general"):
        logging.getLogger(log).disabled = True
    token, sockets = secrets.token_urlsafe(16), bind_sockets(0, "127.0.0.1")
    route = rf"/{token}/([^/]+)", _Handler, {"home": home}
    server = HTTPServer(web.Application([route]), max_body_size=_LARGEST_REQUEST)
    server.add_sockets(sockets)
    return server, f"http://127.0.0.1:{sockets[0].getsockname()[1]}/{token}/"
