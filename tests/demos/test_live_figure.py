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


def test_widgets_and_set_follow_each_other_with_one_frame_a_change(live):
    frames = []
    live.panel.image.observe(frames.append, "value")
    live.panel.inputs["height"].value = 0.25
    assert live.values["height"] == 0.25 and len(frames) == 1
    live.set(height=1, step=3, filled=True)
    assert live.panel.inputs["step"].value == 3 and len(frames) == 2
    assert live.panel.inputs["height"].readout_format == ".3f"


def test_the_ends_of_a_log_slider_survive_rounding(live):
    slider = live.panel.inputs["scale"]
    slider.value = 10**slider.min
    assert live.values["scale"] == pytest.approx(0.003)


def test_text_stays_text(live):
    data, metadata = live._repr_mimebundle_()
    assert live.panel.caption.value == "<b>0.5</b> &lt;script&gt;<br>next"
    assert 'alt="A &quot;test&quot; &lt;figure&gt;"' in data["text/html"]
    assert "height: 0.5" in data["text/html"] and "<script>" not in data["text/html"]
    assert metadata["image/png"]["alt"] == live.description


def test_an_error_in_a_callback_is_shown_and_the_demo_recovers(live):
    with pytest.raises(ArithmeticError):
        live.panel.inputs["word"].value = "fail"
    assert "no &lt;fit&gt;" in live.panel.caption.value
    live.panel.reset.click()
    assert "0.5" in live.panel.caption.value and live.panel.inputs["word"].value == "one"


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
    live._repr_mimebundle_()
    assert set(open_widgets) > before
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


def test_a_quiz_remembers_first_tries_and_can_be_reset():
    options = [wrong("a < b", "because of this"), right("c", "because of that")]
    quiz = Quiz(Question("First?", options), Question("Second?", options))
    question, choices, feedback, buttons = quiz.widget.children
    previous, following, reset, score = buttons.children
    choices.index = 0
    assert "Not so" in feedback.value and "because of this" in feedback.value
    choices.index = 1
    following.click()
    assert "Second?" in question.value and choices.index is None and not feedback.value
    choices.index = 1
    previous.click()
    assert choices.index == 1 and score.value == "1 of 2 right first time"
    reset.click()
    assert choices.index is None and not score.value
    page = quiz._repr_mimebundle_()["text/html"]
    assert "because" in page and "because" not in re.sub("<details>.*?</details>", "", page)
    assert "a &lt; b" in page
    quiz.close()


def test_the_manuals_examples_run(repository):
    manual = (repository / "docs/writing-demos.md").read_text(encoding="utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block, names)
    assert "0.50 s" in names["wave"]().set(frequency=2).caption
    assert len(names["quiz"]().questions) == 1
