"""The live figure that every demo is built on.

What stands still is drawn once, as a picture. The few artists that move are sent as geometry to a
player in the browser, which draws them over that picture.
"""

from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text

from helpers.demos.framework.controls import Choice, Control, Toggle
from helpers.demos.framework.handles import Handle
from helpers.demos.framework.layouts import add_legend
from helpers.demos.framework.pictures import DPI, Bundle, as_html, picture_bundle
from helpers.demos.framework.posing import CLOSED, PosableFigure
from helpers.demos.framework.shading import Shading
from helpers.demos.framework.showing import publish
from helpers.demos.framework.style import LOSS_SHADES, style_figures

AnArtist = TypeVar("AnArtist", bound=Artist)


class LiveFigure(PosableFigure):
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
        super().__init__(Figure(figsize=size, dpi=DPI), description)
        self.axes: list[Axes] = list(
            self.figure.subplots(rows, columns, squeeze=False, **subplots).flat
        )
        self._widget: Any = None

    def moving(self, artist: AnArtist) -> AnArtist:
        """Have an artist that is already on a panel redrawn in every frame."""
        artist.set_animated(True)
        self.moving_artists.append(artist)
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
        add_legend(self.figure, columns)

    def handle(
        self, line: Line2D, *, x: str = "", y: str = "", along: str = "", point: int | None = None
    ) -> None:
        """Let a moving line be dragged by its middle, or by the point with the number `point`.

        `x` and `y` name the controls that are its coordinates. `along` names one that carries it
        along any other path.
        """
        moves = {way: name for way, name in {"x": x, "y": y, "along": along}.items() if name}
        if not isinstance(line, Line2D) or line not in self.moving_artists:
            raise ValueError("A handle is a moving line, such as one from live.line().")
        if not moves or (along and len(moves) > 1):
            raise ValueError("A handle takes x, y or both, or else along.")
        self.handles.append(Handle(line, point, moves))

    def scenes(self, arrange: Callable[..., object], *names: str) -> None:
        """Let the named choices or toggles change what stands still: limits, labels, data.

        `arrange` takes their values by name. Each combination is drawn when needed.
        """
        self._arrange, self.scene_controls = arrange, names

    def start(self, update: Callable[..., str], /, **controls: Control) -> Self:
        """Draw the opening state. `update` takes the controls' values and returns the caption."""
        self._update, self.controls = update, controls
        if not all(isinstance(controls.get(n), Choice | Toggle) for n in self.scene_controls):
            raise ValueError("scenes() takes the names of Choice and Toggle controls only.")
        for name in (name for handle in self.handles for name in handle.moves.values()):
            if name not in controls or isinstance(controls[name], Choice | Toggle):
                raise ValueError(f"A handle moves a slider, and this demo has none named {name!r}.")
        self._lay_out()
        return self.reset()

    def set(self, /, **values: Any) -> Self:
        """Move controls, named as in `start`, and draw one frame."""
        self.follow(values)
        if self._widget is not None:
            self._widget.show(self.values)
        return self

    def reset(self) -> Self:
        """Go back to the opening state."""
        return self.set(**self.opening)

    def close(self) -> None:
        """Free the widget and the figure, which IPython's `Out` would otherwise keep for ever."""
        with self._lock:
            if self._widget is not None:
                self._widget.close()
            if self._update is not None:
                del self.figure, self._canvas
            self._widget = self._update = self._arrange = None
            self.axes, self.moving_artists, self.handles, self._backgrounds = [], [], [], {}

    @property
    def widget(self) -> Any:
        """Made on first use, so a demo that is never shown has none."""
        from helpers.demos.framework.widgets import PlayerWidget

        self._widget = self._widget or PlayerWidget(self)
        return self._widget

    def still_version(self) -> Bundle:
        """What a reader without a kernel sees."""
        settings = "; ".join(
            f"{control.label}: {control.text(self.values[name])}"
            for name, control in self.controls.items()
        )
        below = (
            f"<p>{as_html(self.caption)}</p>"
            f"<p><small>{as_html(settings)}. Run the notebook to move the controls.</small></p>"
        )
        return picture_bundle(self.png(), self.figure.get_figwidth(), self.description, below)

    def __repr__(self) -> str:
        return f"LiveFigure({self.description!r})"

    def _ipython_display_(self) -> None:
        if self._update is None:
            print(CLOSED if self.controls else repr(self))
        else:
            publish(self, self.still_version())
