"""Finds where a text names a student of the class."""

import re
from collections.abc import Iterable

from classroom.gradebook.students import Student

_WORD = re.compile(r"\w+(?:[.@+'-]\w+)*")
_ENDING = re.compile(r"'s$|\.(ipynb|html|py|csv|txt|png|pdf)$")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nt]")
_SHORTEST = 3


class Names:
    """Full names, addresses and ids. A lone word that `usual_text` has too names nobody."""

    def __init__(self, students: Iterable[Student], usual_text: str) -> None:
        self._sure: dict[tuple[str, ...], str] = {}
        self._halves: set[str] = set()
        usual = set(_words(" ".join(set(usual_text.split()))))

        def is_telling(words: tuple[str, ...]) -> bool:
            return len(words) > 1 or any(len(w) >= _SHORTEST and w not in usual for w in words)

        for student in students:
            texts = [student.id, *student.aliases, student.canvas_id, student.email]
            if student.first_name and student.last_name:
                texts += [student.name, f"{student.last_name} {student.first_name}"]
            self._sure |= dict.fromkeys(filter(is_telling, map(_words, texts)), student.id)
            self._halves |= {word for word in _words(student.name) if is_telling((word,))}
        self._lengths = {len(words) for words in self._sure}

    def student_in(self, text: str) -> str | None:
        words = _words(text)
        runs = (words[at : at + n] for n in self._lengths for at in range(len(words)))
        return next(filter(None, map(self._sure.get, runs)), None)

    def may_be_in(self, text: str) -> bool:
        """A first or a last name alone is enough for this."""
        return bool(self._halves.intersection(_words(text)) or self.student_in(text))


def _words(text: str) -> tuple[str, ...]:
    """A notebook may hold a letter, or the end of a line, as an escape."""
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    return tuple(_ENDING.sub("", word) for word in _WORD.findall(plain.casefold()))
