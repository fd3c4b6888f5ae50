"""Why each model answer is as it is: `private/explanations.md`, beside the source notebook."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from classroom.course.assignment import Assignment, CellKey
from classroom.course.errors import CourseError
from classroom.course.notebooks import is_answer
from classroom.course.source_files import EXPLANATIONS

_FORMAT_VERSION = 1
_VERSION = re.compile(r"<!--\s*Explanations, version (\d+)")


@dataclass(frozen=True)
class Explanations:
    # Markdown, by answer cell.
    texts: dict[CellKey, str] = field(default_factory=dict)
    # The headings that name no answer.
    unused: list[str] = field(default_factory=list)


def explanations_of(assignment: Assignment) -> Explanations:
    """A heading names an answer cell, or the exercise that it answers."""
    path, found = assignment.folder / EXPLANATIONS, Explanations()
    try:
        text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except UnicodeError as error:
        raise CourseError(f"{path} is not in UTF-8. Save it in that encoding.") from error
    if (version := _VERSION.match(text)) and int(version[1]) > _FORMAT_VERSION:
        raise CourseError(f"{path} is for a later version of mlcourse. Install that version.")
    answers = {key[1]: key for key, cell in assignment.cells() if is_answer(cell)}
    for test, name in assignment.checked_names.items():
        answers |= {name: key} if (key := assignment.answer_to(test)) else {}
    folded = {name.casefold(): key for name, key in answers.items()}
    for heading, body in _sections(text):
        if key := answers.get(heading) or folded.get(heading.casefold()):
            found.texts[key] = f"{found.texts.get(key, '')}\n\n{body}".strip()
        else:
            found.unused.append(heading)
    return found


def _sections(text: str) -> list[tuple[str, str]]:
    """A line in a block of code is no heading, whatever it starts with."""
    tokens, lines = MarkdownIt().parse(text), text.split("\n")
    headings = [
        (token.map, tokens[place + 1].content.strip("`"))
        for place, token in enumerate(tokens)
        if token.type == "heading_open" and token.markup in ("#", "##") and token.map
    ]
    ends = [*(span[0] for span, _ in headings), len(lines)][1:]
    return [
        (title, "\n".join(lines[span[1] : end]))
        for (span, title), end in zip(headings, ends, strict=True)
    ]
