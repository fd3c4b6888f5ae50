"""Keeps a kernel from announcing that it is busy with each frame.

JupyterLab redraws its toolbar and status bar on every change of status. That takes longer than a
frame does, and makes them flicker while a slider moves. The "idle" that ends each request is still
sent, since the browser waits for it.
"""

from typing import Any

from IPython import get_ipython


def answer_quietly(comm_id: str) -> None:
    """ipykernel has no setting for this. On a kernel that is built otherwise, nothing changes."""
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if not (hasattr(kernel, "_publish_status") and hasattr(kernel, "get_parent")):
        return
    if not isinstance(kernel._publish_status, _Status):
        kernel._publish_status = _Status(kernel)
    kernel._publish_status.quiet.add(comm_id)


class _Status:
    def __init__(self, kernel: Any) -> None:
        self._publish, self._request = kernel._publish_status, kernel.get_parent
        self.quiet: set[str] = set()

    def __call__(self, status: str, *args: Any, **kwargs: Any) -> None:
        is_request = (status, args, kwargs) == ("busy", ("shell",), {})
        if not (is_request and self._comm_asking() in self.quiet):
            self._publish(status, *args, **kwargs)

    def _comm_asking(self) -> str | None:
        return self._request("shell").get("content", {}).get("comm_id")
