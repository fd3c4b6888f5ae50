"""Showing a demo or a quiz in a notebook, and freeing it when its cell is run again."""

from typing import Any, Protocol

from IPython import get_ipython
from IPython.display import display

from helpers.demos.framework.pictures import Bundle

# A saved notebook keeps no widget, and JupyterLab would show an error in its place. So a still
# version follows as an output of its own, and whichever of the two is not needed is hidden.
_ONE_OF_THE_TWO = """<style>
body:has(#live-KEY) :is(.still-KEY, .jp-OutputArea-child:has(.still-KEY)),
.jp-OutputArea-child:has(+ * .still-KEY):not(:has(#live-KEY)) { display: none; }
</style>"""


class Closable(Protocol):
    def close(self) -> None: ...


# For each cell: the request that last ran it, and what that run displayed.
_displayed: dict[str, tuple[str, list[Closable]]] = {}


def publish(shown: Any, still: Bundle) -> None:
    """Display `shown.widget` where there is a kernel, and the still version everywhere."""
    data, metadata = still
    if hasattr(get_ipython(), "kernel"):
        _replace_earlier_run(shown)
        view, about = shown.widget._repr_mimebundle_()
        display(view | {"text/plain": ""}, metadata=about, raw=True)
        opening = f'{_ONE_OF_THE_TWO}<div class="still-KEY">'.replace("KEY", shown.widget.key)
        data = data | {"text/html": f"{opening}{data['text/html']}</div>"}
    display(data, metadata=metadata, raw=True)


def _replace_earlier_run(shown: Closable) -> None:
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
