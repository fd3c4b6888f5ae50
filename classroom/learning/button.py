"""The button under a notebook's summary. This runs in the learner's kernel, and judges nothing.

Pages travel as messages and never as the widget's state, so a saved notebook holds no model answer.
"""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from classroom.learning.places import HOME, course_root_of
from helpers.demos.framework.showing import publish

_STILL = "Run all cells to get the button that judges this notebook with the hidden cases."


def offer(assignment: str, notebook: Path) -> None:
    """Only in a learner's copy or in `release/`, of a course that has this assignment's source."""
    root = course_root_of(notebook)
    if root is None or not (root / "source" / assignment).is_dir():
        return
    for folder in (root / HOME, root / "release"):
        if notebook.resolve().is_relative_to(folder):
            still = {"text/plain": _STILL, "text/html": f"<p>{_STILL}</p>"}
            publish(Button(root, folder), (still, {}))


class Button(anywidget.AnyWidget):
    _esm = (files("classroom.learning") / "scripts/button.js").read_text(encoding="utf-8")
    key = traitlets.Unicode().tag(sync=True)
    # JupyterLab writes "~" for it.
    home = traitlets.Unicode(str(Path.home())).tag(sync=True)

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self._folder = root, folder
        self._at_the_press: dict[Path, int] = {}
        self._grader: subprocess.Popen[str] | None = None
        super().__init__(key=uuid.uuid4().hex)
        self.on_msg(self._answer)

    @property
    def widget(self) -> "Button":
        return self

    def close(self) -> None:
        self._stop_grader()
        super().close()

    def _answer(self, _: Any, request: dict[str, Any], __: Any) -> None:
        self.send({"id": request["id"], "heard": True})
        try:
            reply = self._reply(request)
        except (OSError, ValueError, KeyboardInterrupt):
            self._stop_grader()  # Or its late reply would pass for the next one.
            reply = {"error": "The grader stopped. Try again, or run `mlcourse try` in a terminal."}
        self.send({"id": request["id"], **reply})

    def _reply(self, request: Mapping[str, Any]) -> dict[str, Any]:
        match request:
            case {"pressed": _}:
                self._at_the_press = self._times_saved()
                return {}
            case {"judgeOnceSaved": _}:
                file = self._saved_since_the_press()
                return self._ask({"judge": str(file)}) if file else {"unsaved": True}
        return self._ask({name: request[name] for name in ("page", "mark") if name in request})

    def _times_saved(self) -> dict[Path, int]:
        found = (p for p in self._folder.rglob("*.ipynb") if p.parent.name != ".ipynb_checkpoints")
        return {p: p.stat().st_mtime_ns for p in found if p.is_file() and p.name[0] != "."}

    def _saved_since_the_press(self) -> Path | None:
        """The file that holds this very button is the one on the screen, even after a renaming."""
        for path, time in self._times_saved().items():
            if time != self._at_the_press.get(path):
                with suppress(OSError, ValueError):  # It may be half written.
                    if self.key in json.dumps(json.loads(path.read_bytes())):
                        return path
        return None

    def _ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        if self._grader is None or self._grader.poll() is not None:
            self._grader = subprocess.Popen(
                [sys.executable, "-P", "-m", "classroom.learning.requests", os.fspath(self._root)],
                cwd=self._root,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        assert self._grader.stdin and self._grader.stdout
        print(json.dumps(request), file=self._grader.stdin, flush=True)
        return json.loads(self._grader.stdout.readline())

    def _stop_grader(self) -> None:
        if self._grader is not None:
            with suppress(OSError), self._grader as grader:
                grader.kill()
            self._grader = None
