"""Runs the instructor's notebooks in a kernel that no other account can reach."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from traitlets.config import Config

from classroom.course.limits import ONE_THREAD


@contextlib.contextmanager
def private_sockets() -> Iterator[Config]:
    """A kernel's settings. Windows has only TCP ports for it.

    At a TCP port any account can hear the cells that run, model answers included. Another program
    can also take the port between its choice and the kernel's start.
    """
    if os.name == "nt":
        yield Config()
        return
    # A socket's path has about 100 bytes at most, and TMPDIR may be longer.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Config({"KernelManager": {"transport": "ipc", "ip": f"{folder}/kernel"}})


def start_kernel(
    config: Config, startup_timeout: float = 60, kernel_name: str = "python3", **options: Any
) -> tuple[Any, Any]:
    """A manager and a ready client, as from `start_new_kernel`, which takes no settings."""
    from jupyter_client import KernelManager

    manager = KernelManager(kernel_name=kernel_name, config=config)
    manager.start_kernel(stderr=subprocess.DEVNULL, env=os.environ | ONE_THREAD, **options)
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(startup_timeout)
    except RuntimeError:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        raise
    return manager, client


def run_notebook(notebook: Any, folder: Path, **options: Any) -> None:
    """Fill in its outputs, with our own Python whatever kernel it was saved under."""
    from nbclient import NotebookClient  # Slow to import.

    place = {"metadata": {"path": str(folder)}}
    with private_sockets() as config:
        client = NotebookClient(
            notebook, kernel_name="python3", resources=place, config=config, **options
        )
        client.execute(stderr=subprocess.DEVNULL, env=os.environ | ONE_THREAD)
