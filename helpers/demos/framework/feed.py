"""What the player is told about a live figure. A kernel and a recording tell it the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.demos.framework import layouts
from helpers.demos.framework.geometry import Shape, Tracer
from helpers.demos.framework.handles import Handle
from helpers.demos.framework.posing import PosableFigure

# For each control, the place of its value among its stops.
Setting = Sequence[int]
Frame = tuple[str, list[Shape]]


class Feed:
    def __init__(self, live: PosableFigure, stops: Mapping[str, Sequence[Any]]) -> None:
        """`stops` holds the values that the player offers for each control."""
        self._live, self.stops = live, stops
        owners = (artist.axes or live.figure for artist in live.moving_artists)
        self._panels = list(dict.fromkeys(owners))
        self._tracer = Tracer(live.figure, self._panels)
        self._tracks: dict[tuple[Any, ...], list[Any]] = {}

    def description(self) -> dict[str, Any]:
        live, names = self._live, list(self.stops)
        return {
            "description": live.description,
            "wide": live.figure.get_size_inches().tolist(),
            "narrow": layouts.narrow_size(live.figure),
            "controls": [
                control.describe(self.stops[name]) | {"name": name}
                for name, control in live.controls.items()
            ],
            "scenery": [names.index(name) for name in live.scene_controls],
            "handles": [
                {way: names.index(name) for way, name in handle.moves.items()}
                for handle in live.handles
            ],
        }

    def values(self, setting: Setting) -> dict[str, Any]:
        places = zip(self.stops.items(), setting, strict=True)
        return {name: stops[place] for (name, stops), place in places}

    def nearest(self, values: Mapping[str, Any]) -> list[int]:
        return [
            stops.index(values[name])
            if values[name] in stops
            else int(np.abs(np.subtract(stops, values[name])).argmin())
            for name, stops in self.stops.items()
        ]

    def frame(self, values: Mapping[str, Any]) -> Frame:
        live, tracer = self._live, self._tracer
        with live.posed(values) as caption:
            shapes = [shape for artist in live.moving_artists for shape in tracer.trace(artist)]
            for number, handle in enumerate(live.handles):
                if (pixel := handle.pixel()) is not None:
                    shapes.append(tracer.grip(number, handle.line, pixel))
        return caption, shapes

    def reel(self, frames: Iterable[Frame], known_styles: int = 0) -> tuple[dict[str, Any], bytes]:
        """Frames in which each shape is held once, beside the others of its style.

        A frame lists a style and a step for each shape. The step leads from the last shape that
        was used with that style, so that most are 0 or 1, and deflate to almost nothing.
        """
        shapes: dict[int, dict[bytes, int]] = defaultdict(dict)
        last: dict[int, int] = defaultdict(int)
        captions, listed = [], []
        for caption, frame in frames:
            steps = []
            for style, data in frame:
                place = shapes[style].setdefault(data, len(shapes[style]))
                steps += [style, place - last[style]]
                last[style] = place
            captions.append(caption)
            listed.append(steps)
        index = {
            "firstStyle": known_styles,
            "styles": self._tracer.styles[known_styles:],
            "lengths": [[style, list(map(len, found))] for style, found in shapes.items()],
            "captions": captions,
            "frames": listed,
        }
        return index, b"".join(data for found in shapes.values() for data in found)

    def backdrop(self, scene: Setting, narrow: bool, dpi: float) -> dict[str, Any]:
        """`scene` holds the places of the controls that change what stands still."""
        live = self._live
        chosen = {n: self.stops[n][k] for n, k in zip(live.scene_controls, scene, strict=True)}
        values = live.opening | chosen
        if (key := tuple(scene)) not in self._tracks:
            self._tracks[key] = [
                {way: self._track(handle, way, values) for way in handle.moves}
                for handle in live.handles
            ]
        with live.posed(values):
            if narrow:
                drawn = layouts.backdrop(*layouts.narrowed(live.figure, self._panels), dpi)
            elif dpi == live.figure.dpi:
                drawn = layouts.described(self._panels, live.still_picture())
            else:
                drawn = layouts.backdrop(live.figure, self._panels, dpi)
        return drawn | {"tracks": self._tracks[key]}

    def _track(self, handle: Handle, way: str, values: Mapping[str, Any]) -> list[Any]:
        """For each stop of the control, where the handle is then, in shares of its panel."""
        ax: Any = handle.line.axes
        name, pixels = handle.moves[way], []
        for stop in self.stops[name]:
            with self._live.posed({**values, name: stop} if way == "along" else values):
                if way == "along":
                    pixels.append(handle.pixel())
                else:
                    axis = ax.get_xaxis_transform() if way == "x" else ax.get_yaxis_transform()
                    pixels.append(axis.transform((stop, 0) if way == "x" else (0, stop)))
        box = ax.bbox
        return [None if p is None else ((p - box.min) / box.size).round(5).tolist() for p in pixels]
