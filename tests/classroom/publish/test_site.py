"""The whole site, opened from files in Chromium."""

import re
from urllib.parse import unquote

import pytest

from classroom.course.errors import CourseError
from classroom.publish.site import build_site
from helpers.demos.catalogue import demos
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.pages import scrolls_sideways, serious_findings
from tests.classroom.courses import run


def test_a_folder_that_is_not_ours_is_left_alone(course):
    (course.root / "site").mkdir()
    with pytest.raises(CourseError, match="Move it away"):
        build_site(course, {}, print)


@pytest.mark.slow
def test_no_broken_link_missing_picture_or_outside_request(course, page):  # noqa: F811
    tried = course.release / "ps1" / "ps1.ipynb"
    tried.write_text(tried.read_text().replace("YOUR ANSWER HERE", "BEGIN SOLUTION"))
    run(course, "mlcourse", "site")
    site = course.root / "site"
    requested, troubles, links, targets, demo_pictures = [], [], set(), set(), 0
    page.on("request", lambda request: requested.append(request.url))
    page.on("requestfailed", lambda request: troubles.append(request.url))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", troubles.append)

    files = sorted(site.glob("*.html"))
    assert len(files) == 1 + 11 + 7
    for file in files:
        page.goto(file.as_uri())
        links |= set(
            page.eval_on_selector_all("a[href^='#'], a:not([href*=':'])", "a => a.map(e => e.href)")
        )
        ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
        targets |= {unquote(file.as_uri()) + end for end in ["", *(f"#{name}" for name in ids)]}
        assert page.evaluate("[...document.images].every(i => i.naturalWidth > 0 && i.alt)"), file
        prose = " ".join(page.locator(".text").all_text_contents())
        assert not re.findall(r"\\[a-zA-Z]{2,}.{0,30}|\$.{0,30}", prose), file
        demo_pictures += page.locator(".result:has(img):has-text('move the controls')").count()
        solved = page.locator(".result:has(img):has-text('With right answers')")
        assert solved.count() == (course.release / file.stem).is_dir(), file
        assert not re.search("BEGIN (SOLUTION|HIDDEN|MARK)", page.locator("body").inner_text())
    assert {unquote(link) for link in links} <= targets
    assert demo_pictures >= len(demos())

    page.set_viewport_size({"width": 390, "height": 800})
    for file in files:
        page.goto(file.as_uri())
        assert not scrolls_sideways(page), file
    for name in ("index", "09-regularisation", "ps4"):
        page.goto((site / f"{name}.html").as_uri())
        assert serious_findings(page) == [], name

    page.goto((site / "index.html").as_uri())
    page.get_by_role("searchbox").fill("ridge filter")
    page.locator("#results a").first.click()
    assert page.url.endswith("09-regularisation.html#The-ridge-filter")
    assert page.locator("math").count() > 50
    assert troubles == []
    assert all(url.startswith((site.as_uri(), "data:")) for url in requested)
