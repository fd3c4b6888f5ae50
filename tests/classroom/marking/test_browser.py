"""The marking page in Chromium: by link and by packet, by keyboard, and on a phone."""

import json
import re
import zipfile
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.pages import scrolls_sideways, serious_findings
from tests.browser.servers import new_page
from tests.classroom.courses import csv_rows, grade, marks_of, mlcourse
from tests.classroom.marking.classes import (
    FIRST,
    canvas_class,
    collect_from_canvas,
    marking_server,
    work_of,
)

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)
# The keys for each answer, by a word in it.
KEYS = {
    "linear": "12",
    "Bea's RMSE": "z",
    "Cem's": "1",
    "Second": "2",
    "Ada's": "12",
    "Bea's tower": "1+",
}


def mark_one(tab):
    """Returns False when nothing is left."""
    label, text = tab.locator("#label").inner_text(), tab.locator("#answer").inner_text()
    if label.startswith("Nothing"):
        return False
    for key in [*next(keys for word, keys in KEYS.items() if word in text), "Enter"]:
        tab.keyboard.press(key)
    expect(tab.locator("#label")).not_to_have_text(label)
    return True


def opened(tab, address):
    tab.goto(address)
    expect(tab.locator("#label")).not_to_be_empty()
    return tab


def test_two_markers_mark_a_class_while_the_rubric_and_an_answer_change(
    course,
    paper,
    browser,  # noqa: F811
    page,  # noqa: F811
):
    mlcourse(course, "mark", "ps1", "--packets", "--marker", "Bob", "--question", "better_camera")
    (packet,) = course.root.glob("packets/ps1/1/*.html")
    with (
        marking_server(course, "Ann") as links,
        new_page(browser) as bob,
        new_page(browser) as instructor,
    ):
        requested, errors = [], []
        for tab in (page, bob, instructor):
            tab.on("pageerror", errors.append)
        bob.on("request", lambda request: requested.append(request.url))
        ann = opened(page, links["Ann"])
        while "Cem's" not in ann.locator("#answer").inner_text():
            label = ann.locator("#label").inner_text()
            ann.keyboard.press("Enter")  # With no mark, this skips.
            expect(ann.locator("#label")).not_to_have_text(label)

        again = replace(canvas_class(paper)[3], work=work_of(paper, "Second thoughts."))
        collect_from_canvas(course, [again], attempt=1)
        grade(course)
        mark_one(ann)
        expect(ann.locator("#alert")).to_contain_text(
            re.compile("not saved.*You gave 1 of 2.*Cem's")
        )
        expect(ann.locator("#answer")).to_contain_text("Second thoughts.")
        while mark_one(ann):
            assert ann.evaluate("window.ran") is None

        assert mark_one(opened(bob, packet.as_uri()))
        opened(bob, packet.as_uri())
        expect(bob.locator("#questions")).to_contain_text("1 of 2 marked")
        bob.keyboard.press("a")
        bob.get_by_label("What the answer does").fill("Buys the tower.")
        bob.get_by_label("Points, or minus").fill("0")
        bob.keyboard.press("Enter")
        expect(bob.locator(".item[aria-pressed=true]")).to_contain_text("Buys the tower.")
        assert mark_one(bob) and not mark_one(bob)
        with bob.expect_download() as download:
            bob.get_by_role("button", name="Save marks to a file").click()
        download.value.save_as(course.root / "bob.json")
        assert all(url.startswith(("file:", "data:", "blob:")) for url in requested)

        opened(instructor, links["instructor"]).get_by_label("Question", exact=True).select_option(
            FIRST
        )
        expect(instructor.locator("#label")).to_contain_text("Nothing")
        instructor.keyboard.press("l")
        instructor.get_by_role("button", name="linear").click()
        instructor.get_by_role("button", name="Change").nth(1).click()
        instructor.get_by_label("Points, or minus").fill("0.5")
        instructor.keyboard.press("Enter")
        expect(instructor.locator("#total")).to_have_text("1.5 of 2")
        assert "2 taken" in mlcourse(course, "mark", "ps1", "--merge", "bob.json")
        instructor.get_by_role("button", name="Markers' means").click()
        expect(instructor.locator("#listing")).to_contain_text(re.compile(r"Ann30\.67.*Bob21\.75"))
        assert errors == []

    expected = {"ada": 20.5, "abe": 18.5, "bea": 18.5, "cem": 17.5, "dan": 17}
    mlcourse(
        course, "export", "ps1", "--to", "canvas", "--sheet", "sheet.csv", "--output", "up.csv"
    )
    rows = csv_rows(course.root / "up.csv", "SIS User ID")
    assert {student: float(rows[student]["ps1 (501)"]) for student in expected} == expected
    mlcourse(course, "feedback", "ps1", "--to", "canvas", "--output", "back.zip")
    students = {mark.person.canvas_id: student for student, mark in marks_of(course).items()}
    with zipfile.ZipFile(course.root / "back.zip") as returned:
        openings = {
            students[n.split("_")[1]]: json.loads(returned.read(n))["cells"][0]["source"]
            for n in returned.namelist()
        }
    assert {
        s: float(re.search(r"([\d.]+) of 24", text)[1]) for s, text in openings.items()
    } == expected


@pytest.mark.parametrize("width", [390, 1280])
def test_the_pages_fit_the_screen_and_pass_axe(course, page, width):  # noqa: F811
    page.set_viewport_size({"width": width, "height": 800})
    with marking_server(course) as links:
        opened(page, links["instructor"]).keyboard.press("1")
        assert (serious_findings(page), scrolls_sideways(page)) == ([], False)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text("Saved: 1 of 2")
    mlcourse(course, "feedback", "ps1")
    mlcourse(course, "report", "ps1")
    for path in (course.feedback / "cem/ps1/ps1.html", course.root / "reports" / "ps1.html"):
        page.goto(path.as_uri())
        assert (serious_findings(page), scrolls_sideways(page)) == ([], False), path


def test_a_mark_shows_as_saved_only_once_it_is(course, page):  # noqa: F811
    with marking_server(course) as links:
        opened(page, links["instructor"]).keyboard.press("1")
    page.keyboard.press("Enter")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    expect(page.locator("#status")).to_have_text("Not saved yet")
    with marking_server(course, port=int(links["instructor"].split(":")[2].split("/")[0])):
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text("Saved: 1 of 2")
        page.keyboard.press("u")
        expect(page.locator("#total")).to_have_text("– of 2")
