"""Showing a demo or a quiz in a notebook, and freeing it when its cell is run again."""

from typing import Any, Protocol

from IPython import get_ipython
from IPython.display import display

from helpers.demos.framework.pictures import Bundle

# A saved notebook keeps no widget, and JupyterLab shows an error in its place. So a still version
# follows as an output of its own, which a live widget hides, and which hides that error. A style
# with :has() could do both, but would cost the page 10 ms at every move.
_HIDE_THE_ERROR = """<script>
document.currentScript.closest(".jp-OutputArea-child")?.previousElementSibling
  ?.querySelector(".jp-OutputArea-output")?.setAttribute("style", "visibility:hidden;font-size:0")
</script>"""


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
        page = f'<div class="still-{shown.widget.key}">{data["text/html"]}{_HIDE_THE_ERROR}</div>'
        data = data | {"text/html": page}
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
