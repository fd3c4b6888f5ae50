"""A small simulated class with right functions, and a real marking server for it."""

import contextlib
import json
import re
import subprocess
import sys
import urllib.error
import urllib.request

from classroom.course.notebooks import notebook_bytes
from classroom.simulation.downloads import write_canvas_sheet, write_canvas_zip
from classroom.simulation.students import SimulatedStudent
from tests.classroom.courses import mlcourse

FIRST, SECOND = "ps1/which_score", "ps1/better_camera"
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
# By student, the answers to the first and the second question. Ada and Abe have the same first one.
ANSWERS = {
    "ada": ("The MAE,  as the fine\nis linear.", "Ada's tower."),
    "abe": ("The MAE, as the fine is linear.", ""),
    "bea": (f"Bea's RMSE. {SCRIPT}", "Bea's tower."),
    "cem": ("Cem's $\\arg\\min_w \\|y\\|^2$.", ""),
    "dan": ("", ""),
}


def work_of(paper, first, second=""):
    written = {"which_score": first, "better_camera": second, "repeated_column": ""}
    answers = {name: text for name, text in (paper.model | written).items() if text}
    notebook = paper.saved(paper.filled_in(answers))
    table = {"text/html": "<table><tr><td>stuck meter</td></tr></table>" + SCRIPT, "text/plain": ""}
    meter = next(cell for cell in notebook["cells"] if cell["id"] == "meter")
    meter["outputs"] = [{"output_type": "display_data", "data": table, "metadata": {}}]
    return notebook_bytes(notebook)


def canvas_class(paper):
    """Ada and Abe are namesakes."""
    return [
        SimulatedStudent(
            student, "A" if student[0] == "a" else student, "Berg", 71 + n, work_of(paper, *texts)
        )
        for n, (student, texts) in enumerate(ANSWERS.items())
    ]


def collect_from_canvas(course, students, attempt=0):
    if not attempt:
        mlcourse(
            course, "roster", write_canvas_sheet(course.root / "sheet.csv", students, {"ps1": 24})
        )
    mlcourse(
        course,
        "collect",
        "ps1",
        write_canvas_zip(course.root / "a.zip", students, "ps1", attempt=attempt),
    )


@contextlib.contextmanager
def marking_server(course, *markers, port=0, assignment="ps1"):
    """Yields each marker's link. The server is killed, not asked to stop."""
    options = [f"--marker={marker}" for marker in markers]
    command = [sys.executable, "-m", "classroom", "mark", assignment, f"--port={port}", *options]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = "".join(server.stdout.readline() for _ in range(len(markers) + 2))
            yield dict(re.findall(r"  (\w+): (http\S+)", lines))
        finally:
            server.kill()


def post(link, request, headers=(), **values):
    """The status and the reply."""
    headers = {"Content-Type": "application/json", **dict(headers)}
    sent = urllib.request.Request(link + request, json.dumps(values).encode(), headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sent) as reply:
            return reply.status, json.load(reply)
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()
