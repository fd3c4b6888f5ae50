"""A figure whose moving artists can be put at any setting of its controls."""

import io
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from helpers.demos.framework.controls import Control
from helpers.demos.framework.handles import Handle

CLOSED = "This demo was closed. Run the cell that made it again."


class PosableFigure:
    def __init__(self, figure: Figure, description: str) -> None:
        self.figure, self.description = figure, description
        self._canvas = FigureCanvasAgg(figure)
        self.controls: dict[str, Control] = {}
        self.values: dict[str, Any] = {}
        self.caption = ""
        self.moving_artists: list[Artist] = []
        self.handles: list[Handle] = []
        self.scene_controls: Sequence[str] = ()
        self._update: Callable[..., str] | None = None
        self._arrange: Callable[..., object] | None = None
        self._scene: tuple[Any, ...] | None = None
        self._backgrounds: dict[tuple[Any, ...], Any] = {}
        # The values that the artists stand at, with their caption. The player asks ahead.
        self._pose: tuple[Mapping[str, Any], str] | None = None
        # JupyterLab has the player answered on a thread of its own.
        self._lock = threading.RLock()

    @property
    def opening(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def update(self) -> Callable[..., str]:
        if self._update is None:
            raise RuntimeError(CLOSED if self.controls else "Call start() before set().")
        return self._update

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The current picture as matplotlib draws it, of shape (height, width, 3)."""
        with self.posed(self.values):
            self._restore_background()
            for artist in self.moving_artists:
                artist.draw(self._canvas.get_renderer())
            return np.array(self._canvas.buffer_rgba())[..., :3]

    def png(self) -> bytes:
        Image.fromarray(self.pixels).save(file := io.BytesIO(), "PNG", compress_level=3)
        return file.getvalue()

    def follow(self, values: Mapping[str, Any]) -> Self:
        """Take these values, without moving the player's controls."""
        for name, value in values.items():
            if name not in self.controls:
                raise ValueError(f"No control {name!r}; this demo has {list(self.controls)}.")
            self.controls[name].check(value)
        self._pose, values = None, {**self.values, **values}
        with self.posed(values) as caption:
            self.values, self.caption = dict(values), caption
        return self

    @contextmanager
    def posed(self, values: Mapping[str, Any]) -> Iterator[str]:
        """Hold the artists at these values, and give their caption. `self.values` stays."""
        with self._lock:
            update, pose = self.update, self._pose
            if pose is None or pose[0] != values:
                self._pose = None
                self._enter(values)
                self._pose = pose = values, update(**values)
            yield pose[1]

    def still_picture(self) -> Image.Image:
        """What stands still in the scene that is posed."""
        self._restore_background()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")

    def _enter(self, values: Mapping[str, Any]) -> None:
        scene = tuple(values[name] for name in self.scene_controls)
        if scene != self._scene and self._arrange is not None:
            self._arrange(**{name: values[name] for name in self.scene_controls})
            for ax in self.figure.axes:
                ax.apply_aspect()
        self._scene = scene

    def _restore_background(self) -> None:
        if (scene := self._scene or ()) not in self._backgrounds:
            self._canvas.draw()
            self._backgrounds[scene] = self._canvas.copy_from_bbox(self.figure.bbox)
        self._canvas.restore_region(self._backgrounds[scene])

    def _lay_out(self) -> None:
        self.moving_artists.sort(key=Artist.get_zorder)
        for artist in self.moving_artists:
            artist.set_in_layout(False)
        self._enter(self.opening)
        self._restore_background()
        # From here on the panels hold still.
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
