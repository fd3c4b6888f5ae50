"""When a recording is made, and what it holds. The site's tests play it in a browser."""

import base64
import importlib
import json
import math
import zlib

import numpy as np
import pytest

from helpers.demos import Integer, LiveFigure, Slider
from helpers.demos.framework import recording
from helpers.demos.framework.recording import record, recorded_stops

MODULE = """
from helpers.demos import Integer, LiveFigure

def demo(height):
    live = LiveFigure("A dot", size=(3, 2))
    live.axes[0].set(xlim=(0, 500), ylim=(0, 1))
    dot = live.line(live.axes[0], marker="o")

    def update(k):
        dot.set_data([k], [height])
        return "rare" if k == 499 else f"at {k}"

    return live.start(update, k=Integer("place", 0, 500, 3))
"""


def index_of(path):
    content = zlib.decompress(base64.b64decode(path.read_text().split('"')[3]))
    return json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])


def test_it_is_made_again_only_when_its_code_or_data_changes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("sys.dont_write_bytecode", True)

    def recorded(code, height):
        (tmp_path / "own_demo.py").write_text(code)
        module = importlib.reload(importlib.import_module("own_demo"))
        path = tmp_path / f"{record(module.demo(height), tmp_path)['recording']}.js"
        return path, path.stat().st_mtime_ns

    first = recorded(MODULE, 0.5)
    assert recorded(MODULE, 0.5) == first
    assert recorded(MODULE, 0.6)[0] != first[0]
    changed, _ = recorded(MODULE.replace('"rare"', '"seldom"'), 0.5)
    assert [index_of(path)["captions"][499] for path in (first[0], changed)] == ["rare", "seldom"]
    assert index_of(changed)["version"] == 1


def test_the_controls_that_are_dragged_keep_the_most_stops():
    live = LiveFigure("A dot", size=(3, 2))
    live.handle(live.line(live.axes[0]), x="a")
    controls = {name: Slider(name, 0, 4, 1.23) for name in "ab"}
    live.start(lambda **_: "", **controls, seed=Integer("seed", 0, 99, 5, recorded=[1, 2]))
    stops = recorded_stops(live)
    assert 3_000 < math.prod(map(len, stops.values())) <= 14_000
    assert len(stops["a"]) > len(stops["b"]) and {0, 1, 1.23, 4} <= set(stops["b"])
    assert stops["seed"] == [1, 2, 5]


def test_a_demo_of_pictures_keeps_to_its_share_of_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "_MOST_BYTES", 200_000)
    live = LiveFigure("Noise", size=(2, 2))
    image = live.moving(live.axes[0].imshow(np.eye(30)))

    def update(seed):
        image.set_data(np.random.default_rng(seed).random((30, 30)))
        return ""

    facts = record(live.start(update, seed=Integer("seed", 0, 1000, 0)), tmp_path)
    assert 5 < len(facts["controls"][0]["values"]) < 100
    assert (tmp_path / f"{facts['recording']}.js").stat().st_size < 350_000


@pytest.mark.parametrize("k", [0, 2])
def test_a_setting_that_fails_is_recorded_as_its_error(tmp_path, k):
    live = LiveFigure("Nothing", size=(2, 2))
    facts = record(live.start(lambda k: f"{2 / k}", k=Integer("k", 0, 2, 1)), tmp_path)
    caption = index_of(tmp_path / f"{facts['recording']}.js")["captions"][k]
    assert caption == ("1.0" if k else "**Could not draw.** ZeroDivisionError: division by zero")
