"""Text as phrases of a few words, which outlast new punctuation and a new order of sentences."""

import re
from collections.abc import Container, Iterator

Span = tuple[int, int]

LONGEST_PHRASE = 3
# Enough to tell most words apart, and to make one of "average" and "averaging".
_STEM_LETTERS = 5
# Chinese and Japanese have no spaces, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Numbers are no words, since all who run the same code report the same ones.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_REMARK = re.compile(r'#[^\n]*|""".*?"""' r"|'''.*?'''", re.DOTALL)


def phrases_in(text: str) -> set[int]:
    return {phrase for phrase, _ in _phrases(text)}


def spans_of_phrases(text: str, wanted: Container[int]) -> list[Span]:
    return [span for phrase, span in _phrases(text) if phrase in wanted]


def remarks_in(code: str) -> str:
    """The code's comments and docstrings in their places, with all else blanked out."""
    pieces, end = [], 0
    for remark in _REMARK.finditer(code):
        pieces += [" " * (remark.start() - end), remark[0]]
        end = remark.end()
    return "".join(pieces)


def _phrases(text: str) -> Iterator[tuple[int, Span]]:
    words = list(_WORD.finditer(text))
    stems = tuple(word[0].casefold()[:_STEM_LETTERS] for word in words)
    for length in range(2, LONGEST_PHRASE + 1):
        for first, (opening, closing) in enumerate(zip(words, words[length - 1 :], strict=False)):
            yield hash(stems[first : first + length]), (opening.start(), closing.end())
