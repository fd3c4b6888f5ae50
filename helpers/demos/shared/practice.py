"""Questions to work by hand, of the kinds that the supervised quizzes ask."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from helpers.demos.framework.quiz import Option, Question, Quiz

FORMAT_VERSION = 1
PRACTICE_FILE = Path(__file__).with_name("practice.json")
_TABLE = re.compile(r"^(\|.*\n)\|.*\n((?:\|.*\n)*)", re.MULTILINE)


def practice(lecture: int) -> Quiz:
    """The practice questions of the lecture with this number."""
    if str(lecture) not in _stored():
        raise ValueError(f"The lectures with practice questions are {', '.join(_stored())}.")
    questions = (
        Question(_with_plain_tables(asked["text"]), [Option(*o) for o in asked["options"]])
        for asked in _stored()[str(lecture)]
    )
    return Quiz(*questions)


def practice_texts() -> set[str]:
    """No supervised quiz may ask these."""
    return {asked["text"] for questions in _stored().values() for asked in questions}


@cache
def _stored() -> dict[str, Any]:
    return json.loads(PRACTICE_FILE.read_bytes())["lectures"]


def _with_plain_tables(text: str) -> str:
    """A Markdown table's padded columns line up in a block of code."""

    def block(table: re.Match[str]) -> str:
        rows = (table[1] + table[2]).splitlines()
        return "\n".join(["```", *(row.strip("| ").replace("|", "") for row in rows), "```"])

    return _TABLE.sub(block, text).strip()
