"""Demos and quizzes in a notebook. Each is one anywidget."""

import itertools
import uuid
from collections.abc import Mapping
from typing import Any

import anywidget
import traitlets

from helpers.demos.framework.feed import Feed
from helpers.demos.framework.posing import PosableFigure
from helpers.demos.framework.quiet_kernel import answer_quietly
from helpers.demos.framework.scripts import joined_modules, player_file

_DENSEST_DPI = 300


class Widget(anywidget.AnyWidget):
    _css = player_file("player.css")
    content = traitlets.Dict().tag(sync=True)

    def __init__(self, content: dict[str, Any], **traits: Any) -> None:
        self.key = uuid.uuid4().hex
        super().__init__(content=content | {"key": self.key}, **traits)

    def close(self) -> None:
        """ipywidgets keeps each widget alive until it is closed, and a layout is one too."""
        if self.comm is not None:
            self.layout.close()
        super().close()


class QuizWidget(Widget):
    _esm = joined_modules("quiz-widget.js")


class PlayerWidget(Widget):
    """It answers the player's requests for frames and backdrops, and follows its controls."""

    _esm = joined_modules("player-widget.js")
    # The latest frame that `set` or the player chose, for a page that is loaded later.
    shown = traitlets.Dict().tag(sync=True)

    def __init__(self, live: PosableFigure) -> None:
        self._live, self._serials = live, itertools.count()
        self._feed = Feed(live, {name: control.stops() for name, control in live.controls.items()})
        scene = [self._feed.stops[name].index(live.values[name]) for name in live.scene_controls]
        backdrop = self._feed.backdrop(scene, False, live.figure.dpi)
        opening = {"backdrop": backdrop | {"scene": scene, "dpi": live.figure.dpi}}
        super().__init__(
            self._feed.description() | opening, shown=self._state(live.values, by_player=False)
        )
        self.on_msg(self._answer)
        answer_quietly(self.model_id)

    def show(self, values: Mapping[str, Any], by_player: bool = False) -> None:
        self.shown = self._state(values, by_player)

    def close(self) -> None:
        self.on_msg(self._answer, remove=True)
        super().close()

    def _state(self, values: Mapping[str, Any], by_player: bool) -> dict[str, Any]:
        index, data = self._feed.reel([self._feed.frame(values)])
        return {
            "serial": next(self._serials),
            "byPlayer": by_player,
            "setting": self._feed.nearest(values),
            "onStops": all(values[name] in stops for name, stops in self._feed.stops.items()),
            "texts": [control.text(values[name]) for name, control in self._live.controls.items()],
            "index": index,
            "data": data,
        }

    def _answer(self, _: Any, request: dict[str, Any], __: Any) -> None:
        feed, reply, data = self._feed, {"id": request["id"]}, b""
        try:
            match request:
                case {"frames": settings, "knownStyles": known}:
                    frames = (feed.frame(feed.values(setting)) for setting in settings)
                    reply["index"], data = feed.reel(frames, known)
                case {"scene": scene, "narrow": narrow, "dpi": dpi}:
                    reply |= feed.backdrop(scene, narrow, min(dpi, _DENSEST_DPI))
                case {"moved": setting}:
                    self.show(self._live.follow(feed.values(setting)).values, by_player=True)
        except Exception as error:
            # JupyterLab sends a callback's traceback to a log that nobody has open.
            reply["error"] = f"{type(error).__name__}: {error}"
        self.send(reply, [data] if data else None)
