"""The live figure itself, on small demos made for the purpose."""

import re

import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

from helpers.demos import (
    CLASS_SHADES,
    FIT,
    SIGNAL,
    Choice,
    Integer,
    LiveFigure,
    LogSlider,
    Play,
    Question,
    Quiz,
    Slider,
    Toggle,
    band,
    bars,
    contour_lines,
    curves,
    histogram,
    right,
    segments,
    wrong,
)
from helpers.demos.framework import showing

pytestmark = pytest.mark.filterwarnings("error")


def small(**options):
    live = LiveFigure('A "test" <figure>', size=(4, 2.5), **options)
    live.axes[0].set(xlim=(0, 1), ylim=(0, 1))
    return live, live.axes[0]


def colour_at(live, x, y):
    column, row = live.axes[0].transData.transform((x, y))
    return live.pixels[-int(row), int(column)].tolist()


@pytest.fixture
def live():
    live, ax = small()
    line, area = live.line(ax, **FIT.line), live.area(ax, **SIGNAL.area)
    label = live.text(ax, 0.1, 0.8)

    def update(height, scale, step, word, filled):
        if word == "fail":
            raise ArithmeticError("no <fit>")
        line.set_data([0.1, 0.1 + step / 20], [height, height * scale])
        area.set_xy(bars([0.8], [0.1 + 0.5 * filled], width=0.2, base=0.1))
        label.set_text(word)
        return f"**{height}** <script>\nnext"

    yield live.start(
        update,
        height=Slider("height", 0, 1, 0.5, step=0.025),
        scale=LogSlider("scale", 0.003, 1, 1),
        step=Play("step", 0, 10, 10),
        word=Choice("word", ["one", "two", "fail"]),
        filled=Toggle("filled"),
    )
    live.close()


def test_a_frame_equals_a_full_redraw(live):
    live.set(height=0.9, filled=True).set(height=0.3, word="two")
    blitted = live.pixels
    for artist in live.figure.findobj():
        artist.set_animated(False)
    live.figure.canvas.draw()
    assert np.array_equal(blitted, live.pixels)


def ask(live, **request):
    replies = []
    live.widget.send = lambda reply, buffers: replies.append(reply)
    live.widget._handle_custom_msg({"id": "1", **request}, [])
    return replies[0]


def test_the_player_and_set_follow_each_other_with_one_frame_a_change(live):
    frames = []
    live.widget.observe(frames.append, "shown")
    ask(live, moved=[10, 0, 10, 0, 0])
    assert (live.values["height"], live.values["scale"], len(frames)) == (0.25, 0.003, 1)
    live.set(height=1, step=3, filled=True)
    assert live.widget.shown["setting"] == [40, 0, 3, 0, 1] and len(frames) == 2
    assert live.widget.shown["texts"] == ["1.000", "0.003", "3", "one", "yes"]


def test_a_frame_that_is_asked_ahead_changes_nothing(live):
    before = live.pixels, dict(live.values), live.caption
    assert (
        ask(live, frames=[[0, 0, 0, 1, 1]], knownStyles=0)["index"]["captions"][0][:7] == "**0.0**"
    )
    assert "picture" in ask(live, scene=[], narrow=False, dpi=200)
    assert np.array_equal(live.pixels, before[0]) and (live.values, live.caption) == before[1:]


@pytest.mark.parametrize(
    ("control", "stride", "stops"),
    [
        (Slider("a", -0.3, 0.3, 0.1, step=0.1), 1, [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        (Slider("a", -0.3, 0.3, 0.1, step=0.1), 2, [-0.3, -0.2, 0, 0.1, 0.2, 0.3]),
        (Slider("a", 0, 1, 0.45, step=0.3), 1, [0, 0.3, 0.45, 0.6, 0.9, 1]),
        (LogSlider("a", 1e-3, 50, 0.06, step=0.5), 2, [1e-3, 0.01, 0.06, 0.1, 1, 10, 50]),
        (Integer("a", 3, 21, 8), 10, [3, 8, 10, 20, 21]),
        (Integer("a", 2, 9, 4, step=2), 1, [2, 4, 6, 8]),
    ],
)
def test_stops_hold_the_ends_the_opening_and_round_values(control, stride, stops):
    assert control.stops(stride) == stops


def test_a_very_fine_control_has_few_enough_stops():
    stops = Integer("a", 0, 10**9, 7).stops()
    assert len(stops) <= 2002 and {0, 7, 10**9} <= set(stops)


def test_text_stays_text(live):
    data, metadata = live.still_version()
    assert "<b>0.5</b> &lt;script&gt;<br>next" in data["text/html"]
    assert 'alt="A &quot;test&quot; &lt;figure&gt;"' in data["text/html"]
    assert "height: 0.5" in data["text/html"] and "<script>" not in data["text/html"]
    assert metadata["image/png"]["alt"] == live.description


def test_an_update_that_fails_changes_nothing(live):
    with pytest.raises(ArithmeticError):
        live.set(word="fail")
    assert live.values == live.opening and "0.5" in live.caption


@pytest.mark.parametrize(
    ("moves", "message"),
    [({}, "takes x, y"), ({"x": "a", "along": "a"}, "takes x, y"), ({"x": "b"}, "none named 'b'")],
)
def test_a_bad_handle_is_refused(moves, message):
    live, ax = small()
    with pytest.raises(ValueError, match=message):
        live.handle(live.line(ax), **moves)
        live.start(lambda a: "", a=Slider("a", 0, 1, 0))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"heigth": 1}, "No control 'heigth'"),
        ({"height": 2}, "runs from 0 to 1"),
        ({"height": float("nan")}, "runs from 0 to 1"),
        ({"step": 1.5}, "whole number"),
        ({"word": "three"}, "is one of"),
        ({"filled": "no"}, "True or False"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(live, setting, message):
    before = dict(live.values)
    with pytest.raises(ValueError, match=message):
        live.set(scale=0.1, **setting)
    assert live.values == before


@pytest.mark.parametrize(
    "declare",
    [
        lambda: Slider("a", 1, 0, 0.5),
        lambda: LogSlider("a", 0, 1, 0.5),
        lambda: Integer("a", 0, 5, 6),
        lambda: Integer("a", 0, 5, 1, recorded=[7]),
        lambda: Slider("a", 0, 1, 0, step=0),
        lambda: Choice("a", ["only"]),
        lambda: Question("?", [wrong("a", "b"), wrong("c", "d")]),
        lambda: Question("?", [right("a", "b"), wrong("c", " ")]),
    ],
)
def test_a_bad_declaration_is_refused(declare):
    with pytest.raises(ValueError):
        declare()


def test_closing_frees_every_widget(live):
    before = set(open_widgets)
    assert live.widget.model_id in set(open_widgets) - before
    live.close()
    assert set(open_widgets) <= before
    with pytest.raises(RuntimeError, match="closed"):
        live.set(height=0)


def test_scenes_change_the_limits_under_the_moving_artists():
    live, ax = small()
    dot = live.line(ax, color="red", marker="s", markersize=12)
    live.scenes(lambda top: ax.set(ylim=(0, top)), "top")
    live.start(lambda top: dot.set_data([0.5], [0.5]) or "", top=Choice("top", [1, 4], value=4))
    pictures = []
    for top in (4, 1, 4):
        assert colour_at(live.set(top=top), 0.5, 0.5) == [255, 0, 0]
        assert ax.get_ylim() == (0, top)
        pictures.append(live.pixels[:, :40])  # The tick labels.
    assert np.array_equal(pictures[0], pictures[2]) and not np.array_equal(*pictures[:2])


def test_shading_is_the_right_way_up_and_leaves_still_points_visible():
    live, ax = small()
    ax.plot([0.8], [0.8], "ks", markersize=12)
    field = live.shading(ax, -1, 1, CLASS_SHADES, bands=2)
    x = y = np.linspace(0, 1, 11)
    live.start(lambda: field.set_data(20 * np.minimum(x - 0.2, y[:, None] - 0.6)) or "")
    cold, warm = (list(CLASS_SHADES(end, bytes=True)[:3]) for end in (0.0, 1.0))
    assert colour_at(live, 0.22, 0.9) == colour_at(live, 0.5, 0.62) == warm
    assert colour_at(live, 0.18, 0.9) == colour_at(live, 0.5, 0.58) == cold
    assert colour_at(live, 0.8, 0.8) == [0, 0, 0]


def test_shapes():
    gap = np.nan
    np.testing.assert_equal(
        segments([1, 2], 0, [1, 2], 5), [[1, 1, gap, 2, 2, gap], [0, 5, gap] * 2]
    )
    np.testing.assert_equal(curves([0, 1], [[2, 3], [4, 5]])[1], [2, 3, gap, 4, 5, gap])
    assert band([0, 1], 0, [2, 3]).tolist() == [[0, 0], [1, 0], [1, 3], [0, 2]]
    assert bars([1], [3], width=1).tolist() == [[0.5, 0], [0.5, 3], [1.5, 3], [1.5, 0]]
    assert histogram([0, 1], [4]).tolist() == [[0, 0], [0, 4], [1, 4], [1, 0]]
    grid = np.linspace(-2, 2, 81)
    radius = np.hypot(grid, grid[:, None])
    circle = np.hypot(*contour_lines(grid, grid, radius, [1]))
    assert circle[np.isfinite(circle)] == pytest.approx(1, abs=1e-3)
    assert contour_lines(grid, grid, radius, [9]).shape == (2, 0)


def test_without_a_kernel_a_quiz_folds_its_reasons(monkeypatch):
    shown = []
    monkeypatch.setattr(showing, "display", lambda data, **_: shown.append(data["text/html"]))
    options = [wrong("a < b", "because of this"), right("c", "because of that")]
    Quiz(Question("First?", options), Question("Second?", options))._ipython_display_()
    (page,) = shown
    assert "because" in page and "because" not in re.sub("<details>.*?</details>", "", page)
    assert "a &lt; b" in page


def test_the_manuals_examples_run(repository):
    manual = (repository / "docs/writing-demos.md").read_text(encoding="utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block, names)
    assert "0.50 s" in names["wave"]().set(frequency=2).caption
    assert len(names["quiz"]().questions) == 1
