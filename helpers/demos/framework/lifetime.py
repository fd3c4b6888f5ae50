"""Closing widgets. ipywidgets keeps each one alive until it is closed, even with its cell gone."""

from collections.abc import Iterable
from typing import Protocol

import ipywidgets as widgets
from IPython import get_ipython


class Closable(Protocol):
    def close(self) -> None: ...


# For each cell: the request that last ran it, and what that run displayed.
_displayed: dict[str, tuple[str, list[Closable]]] = {}


def replace_earlier_run(shown: Closable) -> None:
    """Note that the running cell displays `shown`, and close what its last run displayed."""
    request = getattr(get_ipython(), "parent_header", None)
    if not request or "code" not in request["content"]:
        return
    # JupyterLab names the cell. For front ends that do not, its code stands in for the name.
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run = request["header"]["msg_id"]
    last_run, items = _displayed.get(cell, (run, []))
    if last_run != run:
        for item in items:
            if item is not shown:
                item.close()
        items = []
    _displayed[cell] = (run, [*items, shown])


def close_widgets(roots: Iterable[widgets.Widget]) -> None:
    """Close widgets with their children, layouts and styles, which are widgets too."""
    for widget in roots:
        parts = [getattr(widget, name, None) for name in ("layout", "style")]
        children = getattr(widget, "children", ())
        widget.unobserve_all()
        widget.close()
        close_widgets([*children, *(part for part in parts if part is not None)])
