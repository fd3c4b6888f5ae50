"""A real kernel, driven as JupyterLab drives it."""

import contextlib
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from classroom.course.notebooks import is_code, notebook_bytes
from classroom.publish.kernels import private_sockets, start_kernel

PATIENCE_SECONDS = 300


@dataclass
class Shown:
    status: str = ""
    text: str = ""


class StudentKernel:
    def __init__(self, client, notebook):
        self._client, self._notebook = client, notebook

    def run_all(self):
        return self.run([c for c in self._notebook["cells"] if is_code(c)])

    def run(self, cells):
        """By id. All are sent at once, and the kernel drops the rest after one that fails."""
        client, ids = self._client, {}
        for cell in cells:
            content = {"code": cell["source"], "silent": False, "stop_on_error": True}
            message = client.session.msg(
                "execute_request", content, metadata={"cellId": cell["id"]}
            )
            client.shell_channel.send(message)
            ids[message["header"]["msg_id"]] = cell["id"]
        shown, running = {name: Shown() for name in ids.values()}, set(ids)
        while running:
            message = client.get_iopub_msg(timeout=PATIENCE_SECONDS)
            request, content = message["parent_header"].get("msg_id"), message["content"]
            if request in ids:
                text = content.get("text") or content.get("data", {}).get("text/plain", "")
                shown[ids[request]].text += f"{text or content.get('ename', '')}\n".lstrip("\n")
                running -= {request} if content.get("execution_state") == "idle" else set()
        while ids:
            reply = client.get_shell_msg(timeout=PATIENCE_SECONDS)
            if name := ids.pop(reply["parent_header"]["msg_id"], None):
                shown[name].status = reply["content"]["status"]
        return shown


@contextlib.contextmanager
def student_kernel(notebook, assignment):
    with tempfile.TemporaryDirectory() as folder, private_sockets() as config:
        Path(folder, f"{assignment}.ipynb").write_bytes(notebook_bytes(notebook))
        manager, client = start_kernel(
            config, PATIENCE_SECONDS, cwd=folder, stdout=subprocess.DEVNULL
        )
        try:
            yield StudentKernel(client, notebook)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
