"""Every demo, driven to its extremes and a seeded sample of settings."""

import gc
import re
import warnings
import weakref

import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from matplotlib import pyplot
from matplotlib.text import Text

from helpers.demos.catalogue import demos, extreme_settings, quizzes
from helpers.demos.framework.layouts import narrowed
from tests.lectures.decks import illegible_parts

pytestmark = pytest.mark.filterwarnings("error")

DEMOS, QUIZZES = demos(), quizzes()
SAMPLES = 10
PHONE_PIXELS = 374  # A screen of 390, less its margins.


def random_settings(live):
    rng = np.random.default_rng(0)
    return [
        {name: control.sample(rng) for name, control in live.controls.items()}
        for _ in range(SAMPLES)
    ]


def is_blank(live):
    """Whether the picture would be the same without any of the artists that move."""
    return np.array_equal(live.pixels, live.still_picture())


@pytest.fixture(scope="module", params=DEMOS)
def shown(request):
    """A demo on display. Afterwards, closing it must free its figure and all its widgets."""
    widgets_before, figures_before = set(open_widgets), pyplot.get_fignums()
    with warnings.catch_warnings(action="error"):
        live = DEMOS[request.param]()
        bundle = live.still_version()[0] | live.widget._repr_mimebundle_()[0]
    yield live, bundle
    figure = weakref.ref(live.figure)
    live.close()
    gc.collect()
    assert figure() is None, "something outside the demo holds on to its figure"
    assert set(open_widgets) <= widgets_before
    assert pyplot.get_fignums() == figures_before


@pytest.fixture
def live(shown):
    return shown[0].reset()


def test_demos_are_found():
    assert "linear_regression.fit_by_hand" in DEMOS


def test_every_setting_draws_and_explains(live):
    for setting in [{}, *extreme_settings(live), *random_settings(live)]:
        live.set(**live.opening | setting)
        assert live.caption.strip(), setting
        assert not re.search(r"\b(nan|inf)\b", live.caption), (setting, live.caption)
        assert not is_blank(live), f"nothing is drawn at {setting}"


def test_every_control_changes_the_picture(live):
    def changes_picture(name, others):
        before = live.set(**others).pixels
        for value in live.controls[name].extremes():
            live.set(**{name: value})
            if not np.array_equal(before, live.pixels):
                return True
        return False

    # A control may matter only under some setting of the others, as momentum does for one solver.
    contexts = [live.opening | setting for setting in [{}, *extreme_settings(live)]]
    for name in live.controls:
        assert any(changes_picture(name, others) for others in contexts), name


def test_reset_restores_the_opening_state(live):
    picture, caption, sent = live.pixels, live.caption, live.widget.shown["data"]
    for setting in random_settings(live)[:3]:
        live.set(**setting)
    live.reset()
    assert np.array_equal(live.pixels, picture), "the picture depends on what was shown before"
    assert (live.caption, live.widget.shown["data"]) == (caption, sent)


def test_every_frame_is_geometry(live):
    for setting in extreme_settings(live):
        styles = live.set(**live.opening | setting).widget.shown["index"]["styles"]
        assert "picture" not in {style["kind"] for style in styles}


def test_on_a_phone_every_label_is_whole_and_large_enough(live):
    figure, _ = narrowed(live.figure, [])
    figure.canvas.draw()
    for part in (*figure.axes, *figure.legends):
        box = part.get_tightbbox().padded(-1)
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), part
    sizes = [text.get_fontsize() for text in figure.findobj(Text) if text.get_text()]
    assert min(sizes) / 72 * PHONE_PIXELS / figure.get_figwidth() >= 10.5


def test_axes_hold_still_while_a_control_moves(live):
    def limits():
        return [(ax.get_xlim(), ax.get_ylim(), ax.get_xlabel()) for ax in live.figure.axes]

    before, artists = limits(), len(live.figure.findobj())
    for setting in random_settings(live)[:3]:
        live.set(**{k: v for k, v in setting.items() if k not in live.scene_controls})
        assert limits() == before, "only scenes() may change limits and labels"
    assert len(live.figure.findobj()) == artists, "update() adds artists"


def test_it_can_be_read_without_a_kernel_and_fits_a_slide(shown):
    live, bundle = shown
    assert {"image/png", "text/html", "application/vnd.jupyter.widget-view+json"} <= set(bundle)
    assert len(live.description.split()) >= 10
    assert illegible_parts(live.figure) == []
    for control in live.controls.values():
        assert re.search(r"[A-Za-z]{3}", control.label), f"{control.label!r} is not a word"


@pytest.mark.parametrize("name", QUIZZES)
def test_quiz_explains_every_choice(name):
    quiz = QUIZZES[name]()
    for option in (option for question in quiz.questions for option in question.options):
        assert ("Right." in option.verdict) == option.correct
        assert len(option.reason.split()) >= 5, option
    places = {[option.correct for option in q.options].index(True) for q in quiz.questions}
    assert len(places) > 1, "the right choice is always in the same place"
