"""What moves, as shapes for the player to draw.

`Tracer` is a matplotlib renderer that keeps shapes in place of pixels. Positions are shares of the
artist's panel and sizes are in points, so one frame fits the wide layout and the narrow one.
"""

import io
import json
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import NDArray
from PIL import Image

# Steps across a panel. On a usual one, a step is a fifth of a pixel.
UNITS = 2048
# Shapes are cut this many panels beyond their own, so that each step fits 16 bits.
_REACH = 3

# The number of a style, and the data that it is applied to.
Shape = tuple[int, bytes]
Style = dict[str, Any]


class _NotGeometryError(Exception):
    """The artist draws something that the player does not know."""


class Tracer(RendererBase):
    def __init__(self, figure: Figure, panels: Sequence[Artist]) -> None:
        super().__init__()
        self.styles: list[Style] = []
        self._numbers: dict[Hashable, int] = {}
        self._figure, self._panels = figure, list(panels)
        # matplotlib measures a text to lay it out, and `draw_text` needs the same answer.
        self._measure = lru_cache(1024)(RendererAgg(1, 1, figure.dpi).get_text_width_height_descent)
        self._shapes: list[Shape] = []

    def trace(self, artist: Artist) -> list[Shape]:
        self._enter(artist)
        try:
            if artist.get_agg_filter():
                raise _NotGeometryError
            artist.draw(self)
        except _NotGeometryError:
            return self._as_picture(artist)
        return self._shapes

    def grip(self, number: int, artist: Artist, pixel: NDArray[np.float64]) -> Shape:
        """Where a handle is. It stays on its panel, even when its artist has left."""
        self._enter(artist)
        inside = np.clip(pixel, self._box[:2], self._box[2:])
        style = self._style(("grip", number), lambda: {"kind": "grip", "handle": number})
        return style, self._encode(inside[None], True)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if isinstance(self._artist, PathCollection):  # A scatter's dots must not stretch.
            centre = transform.transform([[0, 0]])
            shift = Affine2D().translate(*-centre[0])
            self.draw_markers(gc, path, transform + shift, Path(centre), Affine2D(), rgbFace)
            return
        is_filled = rgbFace is not None
        clean = path.cleaned(
            transform,
            remove_nans=True,
            clip=None if is_filled else self._limits,
            simplify=path.should_simplify and not is_filled,
        )
        points, codes = _drawn(clean)
        is_closed = is_filled or Path.CLOSEPOLY in np.asarray(clean.codes)
        if is_filled and not self._is_near(points).all():
            points, codes = _drawn(
                Path(points, codes).clip_to_bbox(Bbox.from_extents(*self._limits))
            )
        if len(points):
            key = "path", is_closed, *self._pen_key(gc, rgbFace)
            style = self._style(
                key, lambda: {"kind": "path", "closed": is_closed} | _pen(gc, rgbFace)
            )
            self._shapes.append((style, self._encode(points, codes == Path.MOVETO)))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        points = trans.transform(np.asarray(path.vertices))
        if len(points := points[self._is_near(points)]):
            outline = (
                np.asarray(marker_path.vertices).tobytes(),
                marker_trans.get_matrix().tobytes(),
            )

            def describe() -> Style:
                in_points = marker_trans + Affine2D().scale(72 / self._figure.dpi)
                return {"kind": "markers", "outline": _svg(marker_path, in_points)}

            key = "markers", outline, *self._pen_key(gc, rgbFace)
            style = self._style(key, lambda: describe() | _pen(gc, rgbFace))
            self._shapes.append((style, self._encode(points, False)))

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            raise _NotGeometryError
        anchor = mtext.get_transform().transform(mtext.get_unitless_position()) if mtext else (x, y)
        points, scale = np.array([anchor], dtype=float), 72 / self._figure.dpi
        if self._is_near(points).all():
            width = self.get_text_width_height_descent(s, prop, False)[0]
            weight = "bold" if prop.get_weight() == "bold" else "normal"
            font = f"{prop.get_style()} {weight} {prop.get_size_in_points():g}px"
            text = {"kind": "text", "text": s, "font": font, "angle": float(angle)} | _pen(gc, None)
            text["place"] = [round(scale * v, 2) for v in (x - anchor[0], y - anchor[1], width)]
            style = self._style(json.dumps(text), lambda: text)
            self._shapes.append((style, self._encode(points, False)))

    def draw_shading(self, levels: NDArray[np.uint8], colours: NDArray[np.uint8]) -> None:
        """`levels` fills the panel from its top left. Each is sent as its miss of a flat guess."""
        style = self._style(
            ("shading", levels.shape, colours.tobytes()),
            lambda: {"kind": "shading", "columns": levels.shape[1], "colours": colours.tolist()},
        )
        zero = np.uint8(0)
        misses = np.diff(np.diff(levels, axis=0, prepend=zero), axis=1, prepend=zero)
        self._shapes.append((style, misses.tobytes()))

    def draw_image(self, *_: Any, **__: Any) -> None:
        raise _NotGeometryError

    draw_gouraud_triangles = draw_quad_mesh = draw_tex = draw_image

    def flipy(self) -> bool:
        return False

    def points_to_pixels(self, points: Any) -> Any:
        return points * self._figure.dpi / 72

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._figure.bbox.width, self._figure.bbox.height

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        return self._measure(s, prop.copy(), ismath)

    def _enter(self, artist: Artist) -> None:
        panel: Any = artist.axes or self._figure
        self._artist, self._shapes, self._panel = artist, [], self._panels.index(panel)
        self._box, self._scale, self._limits = _frame_of(
            panel.bbox.bounds, self._figure.bbox.bounds
        )

    def _is_near(self, points: NDArray[np.float64]) -> Any:
        return ((points >= self._limits[:2]) & (points <= self._limits[2:])).all(axis=1)

    def _encode(self, points: NDArray[np.float64], starts_stroke: Any) -> bytes:
        """Each point as two 16-bit steps. The first is doubled, and odd where the pen lifts."""
        steps = ((points - self._box[:2]) * self._scale).round().astype("<i2")
        steps[1:] = steps[1:] - steps[:-1]
        steps[:, 0] = 2 * steps[:, 0] + starts_stroke
        return steps.tobytes()

    def _pen_key(self, gc: GraphicsContextBase, face: Any) -> tuple[Hashable, ...]:
        if gc.get_hatch() or gc.get_clip_path()[0] is not None:
            raise _NotGeometryError
        offset, dashes = gc.get_dashes()
        return (
            *(gc.get_rgb(), gc.get_alpha(), gc.get_linewidth(), gc.get_capstyle()),
            *(gc.get_joinstyle(), gc.get_clip_rectangle() is None, offset),
            None if dashes is None else tuple(np.asarray(dashes).tolist()),
            None if face is None else tuple(face),
        )

    def _style(self, key: Hashable, describe: Callable[[], Style]) -> int:
        if (number := self._numbers.get((self._panel, key))) is None:
            number = self._numbers[self._panel, key] = len(self.styles)
            self.styles.append(describe() | {"panel": self._panel})
        return number

    def _as_picture(self, artist: Artist) -> list[Shape]:
        """Two corners, and then a PNG."""
        width, height = map(int, self.get_canvas_width_height())
        artist.draw(pixels := RendererAgg(width, height, self._figure.dpi))
        picture = Image.fromarray(np.asarray(pixels.buffer_rgba()))
        if (box := picture.getbbox()) is None:
            return []
        picture.crop(box).save(png := io.BytesIO(), "PNG", compress_level=1)
        corners = np.array([[box[0], height - box[1]], [box[2], height - box[3]]], dtype=float)
        style = self._style("picture", lambda: {"kind": "picture"})
        return [(style, self._encode(corners, False) + png.getvalue())]


@lru_cache(64)
def _frame_of(panel: tuple[float, ...], figure: tuple[float, ...]) -> tuple[Any, Any, Any]:
    """A panel's corners, its units in a pixel, and where its shapes are cut."""
    corner, size = np.array(panel[:2]), np.array(panel[2:])
    # Cutting where matplotlib does, at the figure's edge, starts each dash where it does.
    low = np.maximum(corner - _REACH * size, -1)
    high = np.minimum(corner + (1 + _REACH) * size, np.add(figure[2:], 1))
    return np.r_[corner, corner + size], UNITS / size, (*low, *high)


def _drawn(path: Path) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    codes = np.asarray(path.codes if len(path) else [])
    kept = (codes == Path.MOVETO) | (codes == Path.LINETO)
    return np.asarray(path.vertices)[kept], codes[kept]


def _pen(gc: GraphicsContextBase, face: Any) -> Style:
    offset, dashes = gc.get_dashes()
    if face is not None and (gc.get_forced_alpha() or len(face) == 3):
        face = (*face[:3], gc.get_alpha())
    return {
        "fill": None if face is None else to_hex(face, keep_alpha=True),
        "stroke": to_hex(gc.get_rgb(), keep_alpha=True),
        "width": gc.get_linewidth(),
        "dashes": [] if dashes is None else np.asarray(dashes, dtype=float).tolist(),
        "offset": float(offset or 0),
        "cap": gc.get_capstyle().replace("projecting", "square"),
        "join": gc.get_joinstyle(),
        "clipped": gc.get_clip_rectangle() is not None,
    }


def _svg(path: Path, transform: Transform) -> str:
    letters = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
    return "".join(
        letters[code] + " ".join(f"{value:.2f}" for value in values) if code in letters else "Z"
        for values, code in path.iter_segments(transform + Affine2D().scale(1, -1), simplify=False)
    )
