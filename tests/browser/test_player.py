"""The player in Chromium, with this process as its kernel."""

import numpy as np
import pytest
from matplotlib.patches import Circle
from playwright.sync_api import expect

from helpers.demos import DATA, FIT, Choice, LiveFigure, Play, Question, Quiz, Slider, right, wrong
from helpers.demos.catalogue import demos, extreme_settings
from tests.browser import player as use
from tests.browser.player import PATIENCE, mounted, pixels_apart, pixels_of

pytestmark = pytest.mark.slow
DEMOS = demos()
# Less than the smallest marker covers.
STRAYS = 15
PHONE = {"viewport": {"width": 390, "height": 700}, "device_scale_factor": 3, "has_touch": True}
BUSY = "() => { window.gate = new Promise(resolve => { window.free = resolve; }); }"


def walker():
    live = LiveFigure("A point on a path", columns=2)
    live.axes[0].set(xlim=(0, 40), ylim=(0, 1))
    dot = live.line(live.axes[0], **FIT.points)
    live.handle(dot, x="step", y="height")

    def update(step, height, word):
        if word == "fail":
            raise ArithmeticError("no <fit>")
        dot.set_data([step], [height])
        return f"**{step}** at {height} <i>{word}"

    return live.start(
        update,
        step=Play("step", 0, 40, 40, interval=30),
        height=Slider("height", 0, 1, 0.5, step=0.1),
        word=Choice("word", ["one", "fail"]),
    )


@pytest.mark.parametrize("name", DEMOS)
def test_the_player_draws_what_matplotlib_draws(browser, name):
    live, rng = DEMOS[name](), np.random.default_rng(0)
    seeded = [{n: c.sample(rng) for n, c in live.controls.items()} for _ in range(2)]
    with mounted(browser, live) as player:
        for setting in [{}, *extreme_settings(live)[-2:], *seeded]:
            player.set(**live.opening | setting)
            drawn = pixels_of(player.root)
            apart = pixels_apart(drawn, live.pixels)
            assert apart <= STRAYS, setting
            assert use.caption_of(player.root) == live.caption.replace("**", "")
        with live.posed(live.values):
            assert pixels_apart(drawn, np.array(live.still_picture())) > 100


@pytest.mark.parametrize("name", DEMOS)
def test_each_handle_follows_the_pointer(browser, name):
    """Dropped where matplotlib has it at another setting, a handle gives that setting."""
    live = DEMOS[name]()
    with mounted(browser, live) as player:
        grips = player.root.locator(".mlcourse-grip")
        assert grips.count() == len(live.handles)
        for grip, handle in zip(grips.all(), live.handles, strict=True):
            player.set(**live.opening)
            start, goal = handle.pixel(), {}
            for moved in handle.moves.values():
                stops = live.controls[moved].stops()
                is_low = stops.index(live.values[moved]) < len(stops) / 2
                goal[moved] = stops[len(stops) * (3 if is_low else 1) // 4]
            with live.posed(live.values | goal) as caption:
                across, up = (handle.pixel() - start) * 100 / live.figure.dpi
            use.drag(player.page, grip, across, -up)
            expect(player.root.get_by_role("status")).to_have_text(caption.replace("**", ""))


def test_other_artists_are_drawn_too(browser):
    live = LiveFigure("Whatever an author may add")
    (ax,) = live.axes
    ax.set(xlim=(0, 10), ylim=(0, 4))
    image = live.moving(ax.imshow(np.eye(3), extent=(0, 2, 0, 2), aspect="auto"))
    dots = live.moving(ax.scatter([3, 4], [1, 2], s=[80, 300], c=[0, 1]))
    disc = live.moving(ax.add_patch(Circle((6, 2), 1, alpha=0.5, edgecolor="red")))
    hatched = live.moving(ax.axvspan(8, 9, hatch="//", fill=False))
    arrow = live.moving(ax.annotate("", (5, 3.5), (3, 3), arrowprops={"arrowstyle": "->"}))
    steps = live.line(ax, **DATA.joined, drawstyle="steps", fillstyle="left", markersize=14)
    huge, formula = live.area(ax, **FIT.area), live.text(ax, 0.05, 0.8)

    def update(shift):
        image.set_data(np.roll(np.eye(3), int(shift)))
        dots.set_offsets([[3, 1 + shift], [4, 2]])
        disc.set_center((6, 1 + shift))
        hatched.set_x(7 + shift)
        arrow.xy = 5, 2 + shift
        steps.set_data([2, 5, np.nan, 7, 1e12], [0.5, shift, 1, 3, 3.5])
        huge.set_xy([[9, 0], [1e9, 1e9 * shift], [1e9, 0]])
        formula.set_text(rf"$\sqrt{{{shift}}}$")
        return ""

    with mounted(browser, live.start(update, shift=Slider("shift", 0, 2, 1, step=1))) as player:
        for shift in (1, 2):
            player.set(shift=shift)
            assert pixels_apart(pixels_of(player.root), live.pixels) <= STRAYS


@pytest.mark.parametrize("name", ["linear_regression.move_an_outlier", "overfitting.many_fits"])
def test_the_comparison_notices_any_one_artist_that_is_missing(name):
    live = DEMOS[name]()
    whole = live.pixels
    for artist in live.moving_artists:
        artist.set_visible(False)
        assert pixels_apart(whole, live.pixels) > STRAYS, artist
        artist.set_visible(True)


def test_a_quick_hand_builds_no_queue_and_ends_on_its_last_setting(browser):
    with mounted(browser, walker()) as player:
        player.page.evaluate(BUSY)
        for _ in range(12):
            player.page.get_by_label("step").press("ArrowLeft")
        expect(player.root).to_contain_class("mlcourse-waiting", **PATIENCE)
        player.page.evaluate("free()")
        expect(player.root.get_by_role("status")).to_have_text("28 at 0.5 <i>one")
        assert player.frames_asked() == [(39, 5, 0), (28, 5, 0)]
        while player.live.values["step"] != 28:
            player.page.wait_for_timeout(50)
        assert player.live.caption == "**28** at 0.5 <i>one"


def test_a_seen_frame_needs_no_kernel_and_a_late_reply_is_not_drawn_over_it(browser):
    with mounted(browser, walker()) as player:
        player.page.evaluate(BUSY)
        player.page.get_by_label("step").press("Home")
        player.page.get_by_role("button", name="Reset").click()
        use.settle(player.root)
        player.page.evaluate("free()")
        player.page.wait_for_timeout(300)
        assert player.frames_asked() == [(0, 5, 0)]
        assert use.caption_of(player.root) == "40 at 0.5 <i>one"


def test_a_path_is_asked_ahead_and_only_once(browser):
    with mounted(browser, walker()) as player:
        for _ in range(2):
            player.page.get_by_role("button", name="Play").click()
            expect(player.root.get_by_role("button").first).to_have_text("Pause")
            expect(player.root.get_by_role("button").first).to_have_text("Play", **PATIENCE)
        assert player.frames_asked() == [(step, 5, 0) for step in range(40)]
        assert max(len(asked.get("frames", [])) for asked in player.requests) > 1


def test_reset_stops_a_path_that_plays(browser):
    with mounted(browser, walker()) as player:
        player.page.get_by_role("button", name="Play").click()
        player.page.get_by_role("button", name="Reset").click()
        player.page.wait_for_timeout(400)
        assert use.readouts(player.root) == ["40", "0.5"]
        assert use.caption_of(player.root) == "40 at 0.5 <i>one"


def test_an_error_is_shown_without_a_picture_and_the_demo_recovers(browser):
    with mounted(browser, walker()) as player:
        player.page.get_by_label("word").select_option("fail")
        status, canvas = player.root.get_by_role("status"), player.root.locator("canvas")
        expect(status).to_have_text("Could not draw. ArithmeticError: no <fit>")
        expect(canvas).to_be_hidden()
        player.page.get_by_role("button", name="Reset").click()
        expect(status).to_have_text("40 at 0.5 <i>one")
        expect(canvas).to_be_visible()


def test_a_value_between_the_stops_is_shown_as_it_is_and_not_kept_for_a_stop(browser):
    with mounted(browser, walker()) as player:
        player.set(height=0.33)
        assert use.readouts(player.root) == ["40", "0.33"]
        assert use.caption_of(player.root) == "40 at 0.33 <i>one"
        for key in ("ArrowLeft", "ArrowRight"):
            player.page.get_by_label("height").press(key)
        expect(player.root.get_by_role("status")).to_have_text("40 at 0.3 <i>one")
        expect(player.page.get_by_label("height")).to_have_attribute("aria-valuetext", "0.3")


def test_on_a_phone_the_panels_are_stacked_and_sharp(browser):
    with mounted(browser, walker(), **PHONE) as player:
        assert pixels_of(player.root).shape == (1350, 1170, 3)
        assert [(r["narrow"], r["dpi"]) for r in player.requests if "scene" in r] == [(True, 225)]
        use.swipe(player.page, *use.centre(player.root.locator(".mlcourse-grip")), -500, 300)
        expect(player.root.get_by_role("status")).to_have_text("0 at 0.0 <i>one")


def test_a_quiz_remembers_first_tries_and_can_be_reset(page):
    options = [wrong("a < b", "because of this"), right("c", "because of that")]
    widget = Quiz(Question("First?", options), Question("Second?", options)).widget
    page.evaluate(
        """async ([script, content]) => {
            const address = URL.createObjectURL(new Blob([script], {type: 'text/javascript'}));
            const widget = (await import(address)).default;
            widget.render({model: {get: () => content}, el: document.body});
        }""",
        [widget._esm, widget.content],
    )
    widget.close()
    status, chosen = page.get_by_role("status"), page.locator("label:has(:checked)")
    page.get_by_label("a < b").click()
    expect(status).to_have_text("✗ Not so. because of this")
    page.get_by_label("c").click()
    page.get_by_role("button", name="Next").click()
    assert "Second?" in page.inner_text("legend") and not chosen.count() and not status.inner_text()
    page.get_by_label("c").click()
    page.get_by_role("button", name="Previous").click()
    assert chosen.inner_text() == "c" and "1 of 2 right first time" in page.inner_text("body")
    page.get_by_role("button", name="Reset").click()
    assert not chosen.count() and "first time" not in page.inner_text("body")
