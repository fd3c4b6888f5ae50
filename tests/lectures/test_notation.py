"""Lecture 0's table of symbols holds every letter in the course's formulas."""

import re

import pytest

from tests.lectures.running import COURSE, lecture_paths, read_cells

GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|"
    "upsilon|phi|chi|psi|omega"
)
CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
FORMULA = re.compile(r"\$\$?(.+?)\$\$?", re.DOTALL)
WORDS = re.compile(
    r"\\(text\w*|mathrm|operatorname\*?|begin|end)\{[^}]*\}(\{[lcr|]+\})?|\\\\(\[.*?\])?"
)
TOKEN = re.compile(r"\\math(?:cal|bb)\{\w\}|\\[A-Za-z]+|[^\W\d_]")
LETTER = re.compile(rf"\\math(cal|bb)\{{\w\}}|\\(var)?({GREEK})|\\ell|\w", re.IGNORECASE)
NOTEBOOKS = [
    *lecture_paths(),
    COURSE / "primer.ipynb",
    *sorted(COURSE.parent.glob("source/*/*.ipynb")),
]


def letters_in(markdown):
    formulas = WORDS.sub(" ", " ".join(FORMULA.findall(CODE.sub(" ", markdown))))
    return {token for token in TOKEN.findall(formulas) if LETTER.fullmatch(token)}


def letters_of(path):
    cells = read_cells(path)
    texts = [c.source for c in cells if c.cell_type == "markdown" and c.id != "all-symbols"]
    return set().union(*map(letters_in, texts))


@pytest.fixture(scope="module")
def symbols():
    """Each symbol of the table, and its lecture. A row has one lecture, or one for each symbol."""
    (table,) = (c.source for c in read_cells(lecture_paths("00")[0]) if c.id == "all-symbols")
    pairs = []
    for names, lectures in re.findall(r"^\| (\$.+?) \| .+ \| (.+) \|$", table, re.MULTILINE):
        formulas, numbers = re.findall(r"\$.+?\$", names), [int(n) for n in lectures.split(",")]
        pairs += zip(
            formulas, numbers * len(formulas) if len(numbers) == 1 else numbers, strict=True
        )
    return pairs


def test_letters_are_told_from_words_commands_and_code():
    text = r"A $\frac{\Delta x_i}{\text{sd}}$ `$q$` "
    text += r"$$\begin{aligned}\ln\ell\\y\mathcal{H}\end{aligned}$$"
    assert letters_in(text) == {r"\Delta", "x", "i", r"\ell", "y", r"\mathcal{H}"}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_letter_is_in_the_table(symbols, path):
    used = letters_of(path)
    assert used
    assert used.difference(*(letters_in(symbol) for symbol, _ in symbols)) == set()


def test_each_symbols_letters_occur_in_the_lecture_that_the_table_names(symbols):
    used = {int(path.name[:2]): letters_of(path) for path in lecture_paths()}
    assert [symbol for symbol, number in symbols if not letters_in(symbol) <= used[number]] == []
