"""The whole site, opened from its folder in Chromium."""

import functools
import http.server
import json
import re
import threading
from urllib.parse import unquote, urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from classroom.course.errors import CourseError
from classroom.publish.site.building import build_site
from helpers.demos.catalogue import demos
from tests.browser import player as use
from tests.browser.fixtures import browser, page  # noqa: F401
from tests.browser.pages import scrolls_sideways, serious_findings
from tests.classroom.courses import copy_course, run

DEMOS = {
    f"demo-{name.split('.')[1].replace('_', '-')}.html": make for name, make in demos().items()
}
slow = pytest.mark.slow


def test_a_folder_that_is_not_ours_is_left_alone(course):
    (course.root / "site").mkdir()
    with pytest.raises(CourseError, match="Move it away"):
        build_site(course, {}, print)


@pytest.fixture(scope="module")
def built(released_course, tmp_path_factory):
    course = copy_course(released_course, tmp_path_factory.mktemp("site") / "cours d'été")
    tried = course.release / "ps1" / "ps1.ipynb"
    tried.write_text(tried.read_text().replace("YOUR ANSWER HERE", "BEGIN SOLUTION"))
    run(course, "mlcourse", "site")
    return course


@pytest.fixture
def site(built):
    return built.root / "site"


@pytest.fixture
def phone(browser):  # noqa: F811
    screen = {"viewport": {"width": 390, "height": 750}, "device_scale_factor": 2}
    with browser.new_page(**screen, has_touch=True, is_mobile=True) as tab:
        yield tab


def opened(tab, file, link=""):
    tab.goto("about:blank")
    tab.goto(file.as_uri() + link)
    use.settle(root := tab.locator(".mlcourse-live").first)
    return root


@slow
def test_no_broken_link_missing_picture_or_outside_request(built, site, page):  # noqa: F811
    requested, troubles, links, targets, in_lectures = [], [], set(), set(), 0
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(error))

    files = sorted(site.glob("*.html"))
    assert len(files) == 2 + 12 + 7 + len(DEMOS)
    for file in files:
        page.goto(file.as_uri())
        links |= set(
            page.eval_on_selector_all("a[href^='#'], a:not([href*=':'])", "a => a.map(e => e.href)")
        )
        ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
        targets |= {unquote(file.as_uri()) + end for end in ["", *(f"#{name}" for name in ids)]}
        assert page.evaluate(
            """() => Promise.all([...document.images].map(image => {
                image.loading = 'eager';
                return image.decode().then(() => image.alt);
            })).then(descriptions => descriptions.every(Boolean))"""
        ), file
        prose = " ".join(page.locator(".text").all_text_contents())
        assert not re.findall(r"\\[a-zA-Z]{2,}.{0,30}|\$.{0,30}", prose), file
        in_lectures += page.locator(".mlcourse-live").count() * file.name[0].isdigit()
        solved = page.locator(".result:has(img):has-text('With right answers')")
        assert solved.count() == (built.release / file.stem).is_dir(), file
        results = " ".join(page.locator(".result").all_inner_texts())
        if not file.name.startswith("00-"):  # That lecture shows what a check says.
            assert not re.search("waits for|not written|visible cases|Traceback", results), file
        assert not re.search("BEGIN (SOLUTION|HIDDEN|MARK)", file.read_text(encoding="utf-8"))
    assert {unquote(link) for link in links} <= targets
    assert in_lectures == len(DEMOS) == len(list(site.glob("recordings/*.js")))
    assert sum(file.stat().st_size for file in site.glob("recordings/*")) <= 20e6
    assert troubles == []
    assert all(url.startswith((site.as_uri(), "data:")) for url in requested)


@slow
def test_it_has_no_explanation_and_no_button_of_the_grader(site):
    text = "".join(file.read_text() for file in [*site.glob("*.html"), *site.glob("*.js")])
    assert "fit_least_squares" in text
    assert not re.search(
        "Calling .{,30} keeps the formula|the button that judges this notebook", text
    )


@slow
def test_every_page_fits_a_phone_and_passes_axe(site, phone, page):  # noqa: F811
    for file in sorted(site.glob("*.html")):
        phone.goto(file.as_uri())
        assert not scrolls_sideways(phone) and phone.evaluate("innerWidth") == 390, file
        for root in phone.locator(".mlcourse-live").all():
            parts = [root.locator(part).bounding_box() for part in ("canvas", ".mlcourse-controls")]
            assert parts[0]["width"] >= 340, file
            assert parts[1]["y"] + parts[1]["height"] - parts[0]["y"] <= 660, file
        if file.name not in list(DEMOS)[3:]:
            assert serious_findings(phone) == [], file
    for name in ("index", "09-regularisation", "demo-race"):
        page.goto((site / f"{name}.html").as_uri())
        assert serious_findings(page) == [], name


@slow
@pytest.mark.parametrize("name", DEMOS)
def test_picture_and_caption_belong_to_the_settings_in_a_link(site, browser, name):  # noqa: F811
    live, rng = DEMOS[name](), np.random.default_rng(1)
    dense = {"device_scale_factor": 2}  # Then the kernel draws the backdrop that was recorded.
    with use.mounted(browser, live, **dense) as player, browser.new_page(**dense) as tab:
        tab.goto((site / name).as_uri())
        controls = json.loads(tab.get_attribute("figure", "data-demo"))["controls"]
        for _ in range(2):
            values = {}
            for control in controls:
                stops = control.get("values") or live.controls[control["name"]].stops()
                values[control["name"]] = stops[rng.integers(len(stops))]
            written = {
                c["name"]: values[c["name"]] if "values" in c else live.controls[c["name"]].text(v)
                for c, v in zip(controls, values.values(), strict=True)
            }
            root = opened(tab, site / name, f"#{urlencode(written)}")
            player.set(**values)
            assert use.caption_of(root) == live.caption.replace("**", "")
            assert use.readouts(root) == use.readouts(player.root)
            width = f"{player.page.viewport_size['width']}px"
            root.locator(".mlcourse-stage").evaluate("(s, width) => s.style.width = width", width)
            for _ in range(50):  # Both redraw in their own time.
                if np.array_equal(use.pixels_of(root), use.pixels_of(player.root)):
                    break
                tab.wait_for_timeout(200)
            assert np.array_equal(use.pixels_of(root), use.pixels_of(player.root))


@slow
def test_a_finger_drags_a_handle_and_scrolls_the_rest_of_the_picture(site, phone):
    requested = []
    phone.on("request", lambda request: requested.append(request.url))
    phone.goto((site / "03-gradient-descent.html").as_uri())
    phone.wait_for_timeout(300)
    assert not [url for url in requested if re.search(r"recordings/.*\.js", url)]
    root = phone.locator(".mlcourse-live", has_text="starting w₁")
    root.evaluate("root => root.scrollIntoView()")
    use.settle(root)

    def by_finger(tab, grip, right, down):
        top = tab.evaluate("scrollY")
        use.swipe(tab, *use.centre(grip), right, down)
        assert tab.evaluate("scrollY") == top

    use.drag_play_and_reset(phone, root, by_finger)
    top, before = phone.evaluate("scrollY"), use.readouts(root)
    x, y = use.centre(root.locator("canvas"))
    use.swipe(phone, x, y + 100, 0, -150)
    assert phone.evaluate("scrollY") > top + 100 and use.readouts(root) == before

    self_check, practice = phone.locator(".mlcourse-quiz").all()
    for quiz in (self_check, practice):
        quiz.get_by_role("radio").first.tap()
        expect(quiz.get_by_role("status")).to_contain_text(re.compile("Right|Not so"))


@slow
def test_the_first_screen_has_a_demo_whose_settings_can_be_passed_on(site, phone):
    root = opened(phone, site / "index.html")
    grip = root.locator(".mlcourse-grip").last
    expect(grip).to_be_in_viewport()
    assert phone.locator(".card:has(img):has-text('?')").count() == 11
    opening = use.caption_of(root)
    use.swipe(phone, *use.centre(grip), -90, -30)
    root.get_by_role("checkbox").tap()
    caption = use.caption_of(root)
    assert caption != opening
    phone.get_by_role("link", name="Fill the screen").tap()
    phone.wait_for_url("**/demo-fit-by-hand.html#slope=*")
    expect(root.get_by_role("status")).to_have_text(caption)
    root.get_by_role("button", name="Reset").tap()
    phone.wait_for_url("**#slope=-0.8&intercept=480&reveal=no")
    garbled = opened(phone, site / "demo-fit-by-hand.html", "#slope=<b>&intercept=9999&other=1")
    assert use.readouts(garbled) == ["−0.80", "525.0"]


@slow
def test_search_shows_its_results_as_one_types_and_back_returns_to_them(site, phone):
    phone.goto((site / "09-regularisation.html").as_uri())
    expect(phone.get_by_role("heading", level=1)).to_be_in_viewport()
    assert phone.locator("math").count() > 50
    assert phone.locator(".code:visible", has_text="plt.subplots").count() == 0
    assert phone.locator(".code:visible", has_text="np.linalg").count() > 0
    phone.evaluate("scrollTo(0, 6000)")
    box, first = phone.get_by_role("searchbox"), phone.locator("#results a").first
    for query, target in [
        ("regularization", "09-regularisation.html#"),
        ("R²", "02-linear-regression.html#"),
        ("ridge filt", "09-regularisation.html#The-ridge-filter"),
    ]:
        box.fill("")
        box.press_sequentially(query)
        expect(first).to_be_in_viewport()
        first.tap()
        expect(phone).to_have_url(re.compile(target))
        expect(first).to_be_hidden()
        phone.go_back()
        expect(box).to_have_value(query)
        expect(first).to_be_in_viewport()


@slow
def test_it_works_from_a_web_server(site, page):  # noqa: F811
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/site/demo-starting-point.html")
        use.settle(root := page.locator(".mlcourse-live"))
        use.drag_play_and_reset(page, root)
        server.shutdown()


@slow
def test_a_second_build_records_nothing_again(built):
    def recordings():
        return {file.name: file.stat().st_mtime_ns for file in built.work.glob("recordings/*")}

    before = recordings()
    run(built, "mlcourse", "site", "--lectures-only")
    assert recordings() == before and len(before) == 2 * len(DEMOS)
