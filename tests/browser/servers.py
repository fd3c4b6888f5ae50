"""A real Jupyter server and a real Chromium, for tests and benchmarks."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

SLIDE = (1280, 720)
# Generous, because nothing here is a test of speed.
PATIENCE_SECONDS = 180
_JUPYTERLAB = (
    *(sys.executable, "-m", "jupyterlab", "--expose-app-in-browser", "--LabApp.news_url=None"),
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


@dataclass(frozen=True)
class Server:
    address: str
    token: str
    folder: Path

    def url(self, path: str) -> str:
        """The address of a page, such as "lab" or "formgrader", with the token that opens it."""
        return f"{self.address}{path}{'&' if '?' in path else '?'}token={self.token}"


@contextlib.contextmanager
def jupyter_server(
    folder: Path,
    *options: str,
    env: Mapping[str, str] | None = None,
    dark: bool = False,
    program: Sequence[str] = _JUPYTERLAB,
) -> Iterator[Server]:
    """JupyterLab on a free local port, run in `folder`, with none of the user's own settings."""
    with tempfile.TemporaryDirectory() as scratch:
        home, token = Path(scratch), secrets.token_hex(16)
        private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = {
            **os.environ,
            **{name: str(home / name) for name in private},
            "PATH": f"{Path(program[0]).parent}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_TOKEN": token,
            **(env or {}),
        }
        command = [*program, "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", *options]
        # Otherwise a question about news covers a corner of the page.
        settings = home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        if dark:
            (settings / "themes.jupyterlab-settings").write_text('{"theme": "JupyterLab Dark"}')
        log = home / "server.log"
        with log.open("w") as output:
            process = psutil.Popen(
                command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT
            )
        try:
            port = _wait_for_port(process, home / "JUPYTER_RUNTIME_DIR", log)
            yield Server(f"http://127.0.0.1:{port}/", token, folder)
        finally:
            _stop(process)


@contextlib.contextmanager
def serving_copies(notebooks: Iterable[Path], dark: bool = False) -> Iterator[Server]:
    """Copies, because JupyterLab saves what it has open, outputs and all."""
    with tempfile.TemporaryDirectory() as folder:
        for path in notebooks:
            shutil.copy(path, folder)
        with jupyter_server(Path(folder), dark=dark) as server:
            yield server


def _wait_for_port(process: psutil.Popen, runtime: Path, log: Path) -> int:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        # The server announces itself in the log only after it has written its details.
        if "is running at" in log.read_text():
            (details,) = runtime.glob("jpserver-*.json")
            return int(json.loads(details.read_text())["port"])
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


def _stop(process: psutil.Popen) -> None:
    if process.poll() is not None:
        return
    family = [process, *process.children(recursive=True)]
    process.terminate()
    for survivor in psutil.wait_procs(family, timeout=5)[1]:
        with contextlib.suppress(psutil.NoSuchProcess):
            survivor.kill()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, or Playwright's own where there is none."""
    with sync_playwright() as playwright:
        # Without a graphics card, plain software drawing is cheaper than an emulated one.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        try:
            yield browser
        finally:
            browser.close()


@contextlib.contextmanager
def new_page(browser: Browser) -> Iterator[Page]:
    """A tab the size of a slide."""
    page = browser.new_page(viewport={"width": SLIDE[0], "height": SLIDE[1]})
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    try:
        yield page
    finally:
        page.close()
