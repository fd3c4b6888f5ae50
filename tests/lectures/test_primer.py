"""The primer's numbers, and the links that lead to it."""

import re

import numpy as np
import pytest

from tests.lectures.running import COURSE, read_cells, run_lecture

PRIMER = COURSE / "primer.ipynb"
# For each cell: what the prose says, the numbers that the cell prints last, and how closely.
CLAIMS = {
    "expectation-code": (r"0.25 \times 6 = 2 .", [2], 0.01),
    "expectation-answer": (r"3 \times 2 + 1 = 7$", [7, 10], 0),
    "variance-code": ("Its square root, here 2.45", [6, 6, 2.45], 0.01),
    "variance-answer": (r"$3^2 \times 6 = 54$", [54, 3], 0),
    "independence-code": ("$6 + 6 = 12$", [12, 24, 100, 0.245, 0.245], 0.02),
    "independence-answer": ("which is 10,000 games", [0.0245], 0.001),
    "conditional-code": ("$90/135 = 2/3$", [2 / 3, 0.9], 0.001),
    "conditional-answer": (r"$90/585 \approx 0.15$", [90 / 585], 1e-9),
    "gaussian-code": ("about 68% of such errors", [68, 95, 99.7, 100, 68, 95, 99.7], 0.025),
    "gaussian-answer": ("or 1 °C, about 95% of the time", [0.95], 0.01),
    "likelihood-code": ("Here that is 0.75", [0.75, 0.75], 0),
    "likelihood-answer": ("$c = 21$ °C", [21], 0),
    "inner-products-code": (r"1 \times 4 = 10$ euros", [10, 5, 4, 2], 0),
    "inner-products-answer": (
        "$u = (-0.6, -0.8)$, and an inner product of −5",
        [-0.6, -0.8, -5],
        0,
    ),
    "matrices-code": (r"10 \\ 2 \\ 2", [10, 2, 2, 10, 2, 2, 10, 12, 12, 20], 0),
    "matrices-answer": ("$(2, 1)$ and $(4, 0)$ give the same", [1, 4, 8, 12, 4, 8, 12], 0),
    "eigenvalues-code": ("the eigenvalues are 3 and 1", [1, 3, -0.71, 0.71, 0.71, 0.71], 0),
    "eigenvalues-answer": ("8 and 6. The second stretches twice, so it has 9", [6, 8, 1, 9], 0),
    "taylor-code": ("The exact value is 9.261", [0.1, 0.061, 0.001, 0.01, 0.000601, 1e-6], 0),
    "taylor-answer": ("The Hessian adds 0.03, which gives 1.33", [1.3, 1.33, 1.33], 1e-9),
}


@pytest.fixture(scope="module")
def primer():
    return run_lecture(PRIMER)


def test_each_cell_prints_what_the_prose_says(primer):
    assert primer.runs.keys() == {"imports", *CLAIMS}
    for cell, (phrase, expected, tolerance) in CLAIMS.items():
        printed = [float(z) for z in re.findall(r"-?\d+\.?\d*", primer.cell(cell).text)]
        assert primer.says(phrase), cell
        assert printed[-len(expected) :] == pytest.approx(expected, rel=tolerance), cell


def test_the_table_of_likelihoods(primer):
    assert primer.says("| 0.012 | 0.063 | 0.105 | 0.073 |")
    computed = np.interp([0.25, 0.5, 0.75, 0.9], primer["candidates"], primer["likelihood"])
    assert computed == pytest.approx([0.012, 0.063, 0.105, 0.073], abs=0.00051)


def test_a_vector_is_stretched_along_each_eigenvector(primer):
    assert primer.says("$(2, 0)$ is $(1, 1) + (1, -1)$")
    assert primer.says("(1, -1) = ({}, {})$".format(*primer["H"] @ [2, 0]))


def test_every_link_to_it_names_one_of_its_sections(repository):
    text = "\n".join(cell.source for cell in read_cells(PRIMER))
    anchors = {heading.replace(" ", "-") for heading in re.findall(r"^## (.+)", text, re.M)}
    assert set(re.findall(r"\]\(#([^)]+)\)", text)) == anchors
    assert text.count("**Check yourself.**") == text.count("<details>") == len(anchors) == 10
    for path in [*COURSE.glob("*.ipynb"), *repository.glob("source/*/*.ipynb")]:
        linked = re.findall(r"primer\.ipynb#([^)]+)\)", path.read_text(encoding="utf-8"))
        assert set(linked) <= anchors, path.name
