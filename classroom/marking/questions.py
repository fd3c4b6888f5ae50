"""What a marker is asked to judge: each question, its model answer and its mark scheme."""

import re
from dataclasses import dataclass

from classroom.course.assignment import Assignment, CellKey
from classroom.course.notebooks import (
    Cell,
    grading_of,
    is_answer,
    is_code,
    is_test,
    model_answer,
    public_part,
)
from classroom.gradebook.rubrics import Item, question_id
from classroom.pages import cells, markup

_SCHEME = re.compile(r"BEGIN MARK SCHEME[^\n]*\n(.*?)[^\n]*END MARK SCHEME", re.DOTALL)
_POINTS = r"(\d+(?:\.\d+)?|½)"
_ITEM = re.compile(rf"\s*[-*] +{_POINTS} (?:points?|marks?): *(.+)")
# As in "- Data: 1 for the treatment of gaps; 1 for the weights."
_HEADED_ITEMS = re.compile(rf"\s*[-*] +([^:]+): *({_POINTS} for .+)")


@dataclass(frozen=True)
class Question:
    """A function's mark is only adjusted, so it has no scheme."""

    key: CellKey
    title: str
    is_function: bool
    max_points: float
    scheme: list[Item]
    # As HTML. `guidance` is what the mark scheme says beside its items.
    text: str
    model: str
    guidance: str

    @property
    def id(self) -> str:
        return question_id(self.key)


def questions_of(assignment: Assignment) -> list[Question]:
    """Those that a person marks come first."""
    by_key = dict(assignment.cells())
    found = []
    for key, cell in by_key.items():
        if "points" not in grading_of(cell):
            continue
        asking = assignment.question_of(key)
        answer = by_key.get(assignment.answer_to(key) or key)
        scheme = "" if is_test(cell) or not asking else "\n".join(_SCHEME.findall(asking["source"]))
        items, guidance = read_scheme(scheme)
        points = float(grading_of(cell)["points"])
        if not items and not is_test(cell):
            items = [Item("1", points, "A full answer.")]
        text = asking and asking | {"source": public_part(asking["source"])}
        found.append(
            Question(
                key,
                assignment.name_of(key) if is_test(cell) else assignment.title_of(key),
                is_test(cell),
                points,
                items,
                cells.text_cell(text, [assignment.folder]) if text else "",
                _model(answer, assignment) if answer and is_answer(answer) else "",
                markup.markdown(guidance),
            )
        )
    return sorted(found, key=lambda question: question.is_function)


def read_scheme(scheme: str) -> tuple[list[Item], str]:
    """Its items, and its other lines."""
    found, rest = [], []
    for line in scheme.splitlines():
        if item := _ITEM.fullmatch(line):
            found.append((item[1], item[2]))
        elif headed := _HEADED_ITEMS.fullmatch(line):
            parts = re.split(rf"(?:^|; ){_POINTS} for ", headed[2])[1:]
            found += [
                (n, f"{headed[1]}: {text}") for n, text in zip(parts[::2], parts[1::2], strict=True)
            ]
        else:
            rest.append(line)
    items = [
        Item(str(n + 1), float(points.replace("½", "0.5")), text)
        for n, (points, text) in enumerate(found)
    ]
    return items, "\n".join(rest).strip()


def _model(cell: Cell, assignment: Assignment) -> str:
    source = model_answer(cell)
    return (
        markup.code(source)
        if is_code(cell)
        else cells.text_cell(cell | {"source": source}, [assignment.folder])
    )
