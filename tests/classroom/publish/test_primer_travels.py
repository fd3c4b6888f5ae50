"""The primer has no number, and must still go wherever the lectures go."""

import nbformat
import pytest
from bs4 import BeautifulSoup

from classroom.publish.site.building import MARKER, build_site


@pytest.mark.slow
def test_the_site_lists_and_searches_it_and_a_lecture_links_to_its_sections(course):
    for lecture in course.lectures.glob("[0-9]*.ipynb"):
        lecture.unlink()
    cell = nbformat.v4.new_markdown_cell("# One\n\n[bell](primer.ipynb#The-Gaussian-distribution)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), course.lectures / "01-one.ipynb")
    site = build_site(course, {}, lambda done, total: None).parent

    def found(page, selector):
        return BeautifulSoup((site / page).read_bytes(), "html.parser").select(selector)

    address = "primer.html#The-Gaussian-distribution"
    assert found("01-one.html", f"article a[href='{address}']")
    assert found("primer.html", "h2#The-Gaussian-distribution")
    assert found("index.html", "a.card[href='primer.html']")
    assert address in (site / MARKER).read_text()
