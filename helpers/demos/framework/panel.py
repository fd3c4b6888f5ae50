"""The widgets of a live figure: its controls, its picture and its caption."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from helpers.demos.framework.controls import Control, Play
from helpers.demos.framework.lifetime import close_widgets
from helpers.demos.framework.pictures import as_html

_CSS = """<style>
.mlcourse-live { --jp-widgets-font-size: 15px; }
.mlcourse-live .widget-readout { font-variant-numeric: tabular-nums; }
.mlcourse-live .widget-dropdown > select { width: auto; flex: none; padding-right: 28px; }
.mlcourse-live .widget-play .jupyter-button { width: 36px; padding: 0; }
.mlcourse-live img { border-radius: 4px; height: auto; }
.mlcourse-controls { gap: 0 14px; align-items: center; }
.mlcourse-caption .widget-html-content { font-size: 17px; line-height: 24px; min-height: 48px;
    font-variant-numeric: tabular-nums; }
.mlcourse-unseen { position: absolute; width: 1px; height: 1px; overflow: hidden;
    clip-path: inset(50%); }
</style>"""


class Panel:
    """Calls `on_change(name=value)` when a control is moved, and `on_reset()` for its button."""

    def __init__(
        self,
        controls: Mapping[str, Control],
        description: str,
        width: int,
        on_change: Callable[..., object],
        on_reset: Callable[[], object],
    ) -> None:
        self._on_change = on_change
        self._following = False
        self._links: list[widgets.Widget] = []
        self.inputs = {name: control.widget() for name, control in controls.items()}
        row = []
        for name, control in controls.items():
            widget = self.inputs[name]
            widget.observe(partial(self._moved, name), "value")
            if isinstance(control, Play):
                player = control.player()
                self._links.append(widgets.jslink((player, "value"), (widget, "value")))
                widget.layout.width = "356px"
                widget = widgets.HBox([widget, player])
            row.append(widget)
        self.reset = widgets.Button(description="Reset", layout={"width": "72px"})
        self.reset.on_click(lambda _: on_reset())
        # JPEG takes a sixth of the time that PNG takes to encode.
        self.image = widgets.Image(format="jpeg", layout={"width": "100%", "margin": "2px 0"})
        self.caption = widgets.HTML().add_class("mlcourse-caption")
        # The image widget has no alt attribute, so screen readers get the description beside it.
        unseen = widgets.HTML(f"{_CSS}Figure: {as_html(description)}").add_class("mlcourse-unseen")
        bar = widgets.HBox([*row, self.reset], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox(
            [unseen, bar.add_class("mlcourse-controls"), self.image, self.caption],
            layout={"max_width": f"{width}px"},
        ).add_class("mlcourse-live")

    def _moved(self, name: str, change: Any) -> None:
        if self._following:
            return
        try:
            self._on_change(**{name: change.new})
        except Exception as error:
            # JupyterLab sends a callback's traceback to a log that nobody has open.
            self.caption.value = as_html(f"**Could not draw.** {type(error).__name__}: {error}")
            raise

    def show(self, values: Mapping[str, Any], jpeg: bytes, caption: str) -> None:
        """Send one frame, and move any control that does not yet stand at its value."""
        self.image.value = jpeg
        self.caption.value = as_html(caption)
        self._following = True
        try:
            for name, value in values.items():
                if self.inputs[name].value != value:
                    self.inputs[name].value = value
        finally:
            self._following = False

    def close(self) -> None:
        close_widgets([*self._links, self.box])
