"""`mlcourse feedback` beside stock `nbgrader generate_feedback`, on 200 simulated students.

    python -m benchmarks.feedback

Both write every page, from the same graded notebooks, and both times include start-up.
"""

import shutil
import tempfile
from pathlib import Path

from benchmarks.grading import PLAIN_CONFIGURATION, new_course, timed
from classroom.course.folder import CONFIG_FILE

CLASS_SIZE = 200


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        course = new_course(Path(scratch) / "course", "ps1", CLASS_SIZE)
        timed(course.root, "mlcourse", "grade", "ps1")
        print("| Command | Pages | Seconds |\n| --- | --- | --- |")
        for command in (("mlcourse", "feedback"), ("nbgrader", "generate_feedback")):
            if command[0] == "nbgrader":
                (course.root / CONFIG_FILE).write_text(PLAIN_CONFIGURATION)
            seconds = timed(course.root, *command, "ps1")[0]
            pages = len(list(course.feedback.glob("*/ps1/ps1.html")))
            print(f"| `{' '.join(command)}` | {pages} | {seconds:.1f} |", flush=True)
            shutil.rmtree(course.feedback)


if __name__ == "__main__":
    main()
