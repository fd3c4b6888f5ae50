"""A demo's frames at every setting, for a page that has no kernel.

A recording is a script, since a page that is opened from a folder cannot fetch a file. It calls
`mlcourseRecording` with its name and its deflated content: the length of a JSON index, that index,
and the shapes' data.
"""

import base64
import hashlib
import inspect
import itertools
import json
import math
import os
import sys
import sysconfig
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display

from helpers.demos.framework.controls import Play
from helpers.demos.framework.feed import Feed, Frame
from helpers.demos.framework.live import LiveFigure
from helpers.demos.framework.quiz import Quiz

FORMAT_VERSION = 1
DEMO_TYPE, QUIZ_TYPE = (f"application/vnd.mlcourse.{kind}+json" for kind in ("demo", "quiz"))
_MOST_SETTINGS = 14_000
# Steps along one path share most of their points.
_MOST_SETTINGS_WITH_A_PATH = 28_000
_MOST_BYTES = 3_000_000
# These keep a slider's round values.
_STRIDES = (1, 2, 4, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
_WIDE_DPI, _NARROW_DPI = 200, 220
_TRIAL_RUNS, _TRIAL_LENGTH = 6, 10

Stops = dict[str, list[Any]]


def record_displays(folder: str) -> None:
    """From now on, have this kernel display each demo and quiz as what a page needs for it."""
    formatter: Any = get_ipython().display_formatter.ipython_display_formatter
    formatter.for_type(
        LiveFigure, lambda live: display({DEMO_TYPE: record(live, Path(folder))}, raw=True)
    )
    formatter.for_type(Quiz, lambda quiz: display({QUIZ_TYPE: quiz.describe()}, raw=True))


def record(live: LiveFigure, folder: Path) -> dict[str, Any]:
    """Write NAME.js and a poster, NAME.png, unless they are there. Return what a page needs."""
    trial, frames = _trial(live)
    bytes_a_frame = len(zlib.compress(trial)) / frames
    feed = Feed(live, recorded_stops(live, most=int(_MOST_BYTES / bytes_a_frame)))
    description, setting = feed.description(), feed.nearest(live.values)
    scenes = list(itertools.product(*(range(len(feed.stops[n])) for n in live.scene_controls)))
    stills = [feed.backdrop(scene, False, live.figure.dpi) for scene in scenes]
    facts = json.dumps(
        [FORMAT_VERSION, description, stills, setting, sorted(_sources(live.update))]
    )
    name = hashlib.sha256(trial + facts.encode()).hexdigest()[:16]
    if not (path := folder / f"{name}.js").exists():
        path.with_suffix(".png").write_bytes(live.png())
        draft = path.with_suffix(f".{os.getpid()}")
        content = base64.b64encode(_content(live, feed, scenes, description["narrow"])).decode()
        draft.write_text(f'mlcourseRecording("{name}", "{content}");\n', encoding="ascii")
        draft.replace(path)
    caption, _ = _frame(feed, feed.values(setting))
    return description | {"recording": name, "setting": setting, "caption": caption}


def recorded_stops(live: LiveFigure, most: int = sys.maxsize) -> Stops:
    """Each control's stops, thinned until their combinations are few enough to record."""
    has_path = any(isinstance(control, Play) for control in live.controls.values())
    most = min(most, _MOST_SETTINGS_WITH_A_PATH if has_path else _MOST_SETTINGS)
    dragged = {name for handle in live.handles for name in handle.moves.values()}
    ladders = {
        name: [*{len(s): s for s in map(control.recorded_stops, _STRIDES[::-1])}.values()]
        for name, control in live.controls.items()
    }
    while math.prod(len(ladder[-1]) for ladder in ladders.values()) > most:
        thinnable = [name for name, ladder in ladders.items() if len(ladder) > 1]
        if not thinnable:
            break
        ladders[max(thinnable, key=lambda n: len(ladders[n][-1]) / (1 + (n in dragged)))].pop()
    return {name: ladder[-1] for name, ladder in ladders.items()}


def _content(live: LiveFigure, feed: Feed, scenes: list[Any], has_narrow: Any) -> bytes:
    order = _order(live)
    settings = itertools.product(*(feed.stops[name] for name in order))
    index, data = feed.reel(_frame(feed, dict(zip(order, s, strict=True))) for s in settings)
    layouts = [(False, _WIDE_DPI), (True, _NARROW_DPI)][: 1 + bool(has_narrow)]
    index |= {
        "version": FORMAT_VERSION,
        "order": [list(feed.stops).index(name) for name in order],
        "backdrops": {
            ",".join(map(str, scene)): [feed.backdrop(scene, *layout) for layout in layouts]
            for scene in scenes
        },
    }
    text = json.dumps(index, separators=(",", ":")).encode()
    return zlib.compress(len(text).to_bytes(4, "little") + text + data, 9)


def _order(live: LiveFigure) -> list[str]:
    """From slowest to fastest. A scene is slow to change, and a path is solved once."""
    controls, scenery = live.controls, live.scene_controls
    return sorted(controls, key=lambda n: (n not in scenery, isinstance(controls[n], Play)))


def _frame(feed: Feed, values: Mapping[str, Any]) -> Frame:
    try:
        return feed.frame(values)
    except Exception as error:  # The page then says what a notebook would.
        return f"**Could not draw.** {type(error).__name__}: {error}", []


def _trial(live: LiveFigure) -> tuple[bytes, int]:
    """Seeded runs of frames, and their number. They show a frame's size and a change of data."""
    feed = Feed(live, {name: control.stops() for name, control in live.controls.items()})
    rng, settings = np.random.default_rng(0), [live.opening]
    for fastest in _order(live)[-1:] * _TRIAL_RUNS:
        values = {name: control.sample(rng) for name, control in live.controls.items()}
        run = feed.stops[fastest][feed.stops[fastest].index(values[fastest]) :][:_TRIAL_LENGTH]
        settings += [values | {fastest: value} for value in run]
    index, data = feed.reel(_frame(feed, values) for values in settings)
    return json.dumps(index).encode() + data, len(settings)


def _sources(update: Callable[..., str]) -> Iterator[str]:
    """The code of `update`, and of each module that it may use, installed libraries aside."""
    libraries = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    waiting, seen = [inspect.getmodule(update), sys.modules[__name__]], set()
    yield "".join(inspect.findsource(update)[0]) if inspect.isfunction(update) else ""
    while waiting:
        module = waiting.pop()
        file = getattr(module, "__file__", None)
        if module is None or not file or module in seen:
            continue
        seen.add(module)
        if module.__name__.startswith("helpers.") or not file.startswith(libraries):
            yield hashlib.sha256(Path(file).read_bytes()).hexdigest()
            waiting += [
                value if isinstance(value, ModuleType) else inspect.getmodule(value)
                for value in vars(module).values()
            ]
