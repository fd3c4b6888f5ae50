"""Finds where a text names a student of the class."""

import re
from collections.abc import Iterable

from classroom.gradebook.students import Student

_WORD = re.compile(r"\w+(?:[.@+'-]\w+)*")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nt]")
_SHORTEST_ID = 4


class Names:
    """Full names, addresses, and ids with a digit. A first name alone could be anybody's."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_words: dict[tuple[str, ...], str] = {}
        for student in students:
            ids = [student.id, *student.aliases, student.canvas_id]
            texts = [i for i in ids if len(i) >= _SHORTEST_ID and not i.isalpha()]
            texts.append(student.email)
            if student.first_name and student.last_name:
                texts += [student.name, f"{student.last_name} {student.first_name}"]
            self._by_words |= dict.fromkeys(filter(None, map(_words, texts)), student.id)
        self._lengths = {len(words) for words in self._by_words}

    def student_in(self, text: str) -> str | None:
        words = _words(text)
        runs = (words[at : at + n] for n in self._lengths for at in range(len(words)))
        return next(filter(None, map(self._by_words.get, runs)), None)


def _words(text: str) -> tuple[str, ...]:
    """A notebook may hold a letter, or the end of a line, as an escape."""
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    words = _WORD.findall(plain.casefold())
    return tuple(re.sub(r"'s$|\.(ipynb|html|py|csv|txt|png|pdf)$", "", word) for word in words)
