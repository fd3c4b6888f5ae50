"""The lines of a source notebook that students must never see."""

import re

from tests.exercises.harness import cells_of

REGION = re.compile(
    r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)[^\n]*\n(.*?)[^\n]*END \1", re.DOTALL
)
# Shorter lines, such as `return w`, turn up anywhere.
DISTINCTIVE_LENGTH = 30


def squeezed(text):
    """Without tags, Markdown's marks or white space, so that formatting hides nothing."""
    return re.sub(r"[\s`*$-]", "", re.sub(r"</?[a-z][^<>]*>", "", text))


def secret_lines(assignment, answers=True):
    """`answers=False` leaves the model answers out, for pages that show a student's own."""
    lines = [
        (kind, line.strip())
        for cell in cells_of(assignment)
        for kind, region in REGION.findall(cell["source"])
        for line in region.splitlines()
        if len(squeezed(line)) >= DISTINCTIVE_LENGTH
    ]
    allowed = set() if answers else {line for kind, line in lines if kind == "SOLUTION"}
    return {line for _, line in lines} - allowed


def leaks_in(text, assignment, answers=True):
    text = squeezed(text)
    return sorted(line for line in secret_lines(assignment, answers) if squeezed(line) in text)
