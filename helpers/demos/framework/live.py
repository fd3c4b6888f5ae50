"""The live figure that every demo is built on.

What stands still is drawn once and kept as pixels. A frame restores those pixels, draws the few
artists that move, and sends the result to an image widget.
"""

import io
import itertools
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from numpy.typing import NDArray
from PIL import Image

from helpers.demos.framework.controls import Choice, Control, Toggle
from helpers.demos.framework.lifetime import replace_earlier_run
from helpers.demos.framework.panel import Panel
from helpers.demos.framework.pictures import DPI, SCREEN_DPI, Bundle, as_html, picture_bundle
from helpers.demos.framework.shading import Shading
from helpers.demos.framework.style import LOSS_SHADES, style_figures

AnArtist = TypeVar("AnArtist", bound=Artist)
_CLOSED = "This demo was closed. Run the cell that made it again."


class LiveFigure:
    """A figure of `rows` by `columns` panels that follows its controls.

    Draw what stands still on `axes` with ordinary matplotlib, ask for the artists that move, and
    finish with `start`. `description` is for readers who cannot see the picture. `size` is in
    inches, and other keywords, such as `width_ratios`, go to `Figure.subplots`.
    """

    def __init__(
        self,
        description: str,
        columns: int = 1,
        rows: int = 1,
        size: tuple[float, float] = (10, 3.8),
        **subplots: Any,
    ) -> None:
        style_figures()
        self.description = description
        self.figure = Figure(figsize=size, dpi=DPI)
        self._canvas = FigureCanvasAgg(self.figure)
        self.axes: list[Axes] = list(
            self.figure.subplots(rows, columns, squeeze=False, **subplots).flat
        )
        self.controls: dict[str, Control] = {}
        self.values: dict[str, Any] = {}
        self.caption = ""
        self._moving: list[Artist] = []
        self._update: Callable[..., str] | None = None
        self._arrange: Callable[..., object] | None = None
        self._scene_controls: Sequence[str] = ()
        self._scene: tuple[Any, ...] | None = None
        self._backgrounds: dict[tuple[Any, ...], Any] = {}
        self._panel: Panel | None = None

    def moving(self, artist: AnArtist) -> AnArtist:
        """Have an artist that is already on a panel redrawn in every frame."""
        artist.set_animated(True)
        self._moving.append(artist)
        return artist

    def line(self, ax: Axes, **style: Any) -> Line2D:
        """A moving line, or moving points. Update it with `set_data(x, y)`."""
        return self.moving(ax.plot([], [], **style)[0])

    def area(self, ax: Axes, **style: Any) -> Polygon:
        """A moving filled shape. Update it with `set_xy`, from `band`, `bars` or `histogram`."""
        polygon = Polygon(np.full((1, 2), np.nan), **style)
        ax.add_artist(polygon)
        return self.moving(polygon)

    def text(self, ax: Axes, x: float, y: float, **style: Any) -> Text:
        """Changing text at (x, y) in shares of the panel. The caption is far cheaper."""
        style.setdefault("transform", ax.transAxes)
        return self.moving(ax.text(x, y, "", **style))

    def shading(
        self, ax: Axes, low: float, high: float, colours: Colormap = LOSS_SHADES, bands: int = 12
    ) -> Shading:
        """A moving field of colour behind a panel. Update it with `set_data(z)`."""
        field = Shading(colours, low, high, bands)
        ax.add_artist(field)
        return self.moving(field)

    def legend(self, columns: int = 6) -> None:
        """One legend above the panels, where nothing moves over it, of all labelled artists."""
        entries: dict[str, Artist] = {}
        for ax in self.axes:
            handles, labels = ax.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
        legend = self.figure.legend(
            list(entries.values()),
            list(entries),
            loc="outside upper center",
            ncols=columns,
            borderpad=0.2,
        )
        for handle in legend.findobj():
            handle.set_animated(False)

    def scenes(self, arrange: Callable[..., object], *names: str) -> None:
        """Let the named choices or toggles change what stands still: limits, labels, data.

        `arrange` takes their values by name. Each combination is drawn once, by `start`.
        """
        self._arrange, self._scene_controls = arrange, names

    def start(self, update: Callable[..., str], /, **controls: Control) -> Self:
        """Draw the opening state. `update` takes the controls' values and returns the caption."""
        self._update, self.controls = update, controls
        if not all(isinstance(controls.get(n), Choice | Toggle) for n in self._scene_controls):
            raise ValueError("scenes() takes the names of Choice and Toggle controls only.")
        self._moving.sort(key=Artist.get_zorder)
        for artist in self._moving:
            artist.set_in_layout(False)
        scenes = itertools.product(*(controls[name].extremes() for name in self._scene_controls))
        opening = tuple(controls[name].value for name in self._scene_controls)
        for scene in sorted(scenes, key=lambda scene: scene != opening):
            self._enter(scene)
            self._canvas.draw()
            self._backgrounds[scene] = self._canvas.copy_from_bbox(self.figure.bbox)
            # From here on the panels hold still.
            self.figure.set_layout_engine("none")
            for ax in self.figure.axes:
                ax.set_autoscale_on(False)
        return self.reset()

    def set(self, /, **values: Any) -> Self:
        """Move controls, named as in `start`, and draw one frame."""
        if self._update is None:
            raise RuntimeError(_CLOSED if self.controls else "Call start() before set().")
        for name, value in values.items():
            if name not in self.controls:
                raise ValueError(f"No control {name!r}; this demo has {list(self.controls)}.")
            self.controls[name].check(value)
        self.values = self.values | values
        scene = tuple(self.values[name] for name in self._scene_controls)
        self._enter(scene)
        self.caption = self._update(**self.values)
        self._canvas.restore_region(self._backgrounds[scene])
        renderer = self._canvas.get_renderer()
        for artist in self._moving:
            artist.draw(renderer)
        self._send()
        return self

    def reset(self) -> Self:
        """Go back to the opening state."""
        return self.set(**{name: control.value for name, control in self.controls.items()})

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """A copy of the current picture, of shape (height, width, 3)."""
        return np.array(self._image().convert("RGB"))

    @property
    def panel(self) -> Panel:
        """The widgets. They are made on first use, so a demo that is never shown has none."""
        if self._panel is None:
            width = round(self.figure.get_figwidth() * SCREEN_DPI)
            self._panel = Panel(self.controls, self.description, width, self.set, self.reset)
            self._send()
        return self._panel

    def close(self) -> None:
        """Free the widgets and the figure, which IPython's `Out` would otherwise keep for ever."""
        if self._panel is not None:
            self._panel.close()
        if self._update is not None:
            del self.figure, self._canvas
        self._panel = self._update = self._arrange = None
        self.axes, self._moving, self._backgrounds = [], [], {}

    def _enter(self, scene: tuple[Any, ...]) -> None:
        if scene != self._scene and self._arrange is not None:
            self._arrange(**dict(zip(self._scene_controls, scene, strict=True)))
            for ax in self.figure.axes:
                ax.apply_aspect()
        self._scene = scene

    def _image(self) -> Image.Image:
        frame = self._canvas.buffer_rgba()
        height, width, _ = frame.shape
        return Image.frombuffer("RGBX", (width, height), frame, "raw", "RGBX", 0, 1)

    def _send(self) -> None:
        if self._panel is not None:
            jpeg = io.BytesIO()
            # Without subsampling, thin coloured lines keep their colour.
            self._image().save(jpeg, "JPEG", quality=88, subsampling=0)
            self._panel.show(self.values, jpeg.getvalue(), self.caption)

    def __repr__(self) -> str:
        return f"LiveFigure({self.description!r})"

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        if self._update is None:
            return {"text/plain": _CLOSED if self.controls else repr(self)}, {}
        replace_earlier_run(self)
        png = io.BytesIO()
        self._image().convert("RGB").save(png, "PNG", compress_level=3)
        settings = "; ".join(
            f"{control.label}: {control.text(self.values[name])}"
            for name, control in self.controls.items()
        )
        below = (
            f"<p>{as_html(self.caption)}</p>"
            f"<p><small>{as_html(settings)}. Run the notebook to move the controls.</small></p>"
        )
        inches = self.figure.get_figwidth()
        data, metadata = picture_bundle(png.getvalue(), inches, self.description, below)
        return self.panel.box._repr_mimebundle_() | data, metadata
