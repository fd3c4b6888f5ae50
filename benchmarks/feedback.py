"""`mlcourse feedback` beside stock `nbgrader generate_feedback`, on 200 simulated students.

    python -m benchmarks.feedback

Both write every page, from the same graded notebooks, and both times include start-up. A class
five times as large shows whether memory grows.
"""

import shutil
import tempfile
from pathlib import Path

from benchmarks.grading import PLAIN_CONFIGURATION, new_course, timed
from classroom.course.folder import CONFIG_FILE, Course

CLASS_SIZE = 200


def main() -> None:
    print("| Command | Pages | Seconds | Peak MB |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for size in (CLASS_SIZE, 5 * CLASS_SIZE):
            course = new_course(Path(scratch, str(size)), "ps1", size)
            timed(course.root, "mlcourse", "grade", "ps1")
            measure(course, "mlcourse", "feedback")
            if size == CLASS_SIZE:
                (course.root / CONFIG_FILE).write_text(PLAIN_CONFIGURATION)
                measure(course, "nbgrader", "generate_feedback")


def measure(course: Course, *command: str) -> None:
    seconds, megabytes = timed(course.root, *command, "ps1")
    pages = len(list(course.feedback.glob("*/ps1/ps1.html")))
    print(f"| `{' '.join(command)}` | {pages:,} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
    shutil.rmtree(course.feedback)


if __name__ == "__main__":
    main()
