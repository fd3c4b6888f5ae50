"""The time from moving a control to new pixels, for each demo, in JupyterLab in Chromium.

    python -m benchmarks.demos_in_browser [SUBPACKAGE[.DEMO] ...]

The clock starts at the browser's input event. It stops after the new picture has been decoded
and the next frame has been rendered. Run it on an otherwise idle machine.
"""

import tempfile
from pathlib import Path
from typing import Annotated

import nbformat
import numpy as np
import typer
from playwright.sync_api import Locator, Page

from helpers.demos.catalogue import select
from tests.browser import lab
from tests.browser.servers import chromium, jupyter_server, new_page

MEDIAN_MS, P95_MS = 100, 150

# Resolves to null if no picture comes, as when a control has no effect at the present settings.
_START_CLOCK = """(image, event) => {
    let start;
    document.addEventListener(event, e => start = e.timeStamp, {capture: true, once: true});
    window.latency = new Promise(resolve => {
        image.onload = () => image.decode().catch(() => {}).then(() =>
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))));
        setTimeout(() => resolve(null), 3000);
    });
}"""


def move(page: Page, control: Locator, image: Locator, rng: np.random.Generator) -> float | None:
    """Give one control a new value, and return the milliseconds until the picture follows."""
    kind = control.evaluate("element => element.tagName")
    if kind == "SELECT":
        index = control.evaluate("menu => (menu.selectedIndex + 1) % menu.length")
        image.evaluate(_START_CLOCK, "change")
        control.select_option(index=index)
    elif kind == "INPUT":
        image.evaluate(_START_CLOCK, "click")
        control.click()
    else:
        track, handle = control.bounding_box(), control.locator(".noUi-handle").bounding_box()
        assert track is not None and handle is not None
        now = (handle["x"] + handle["width"] / 2 - track["x"]) / track["width"]
        share = (now + rng.uniform(0.3, 0.7)) % 1
        y = handle["y"] + handle["height"] / 2
        page.mouse.move(handle["x"] + handle["width"] / 2, y)
        page.mouse.down()
        image.evaluate(_START_CLOCK, "mousemove")
        page.mouse.move(track["x"] + track["width"] * share, y)
    latency = page.evaluate("window.latency")
    if kind == "DIV":
        page.mouse.up()
    page.wait_for_timeout(100)
    return latency


def measure(page: Page, cell_id: str, count: int) -> list[float | None]:
    cell = lab.go_to(page, cell_id)
    image = cell.locator(".mlcourse-live img")
    image.wait_for()
    page.wait_for_timeout(500)
    controls = cell.locator(".mlcourse-controls").locator(".noUi-target, select, input").all()
    rng = np.random.default_rng(0)
    return [move(page, controls[k % len(controls)], image, rng) for k in range(count)]


def main(names: Annotated[list[str] | None, typer.Argument()] = None, moves: int = 40) -> None:
    """Print the median and 95th percentile. Exit with 1 if they exceed 100 and 150 ms."""
    demos, missed = list(select(names or [])), False
    cells = [
        nbformat.v4.new_code_cell(
            f"from helpers.demos import {name.partition('.')[0]}\n{name}()", id=f"demo-{number}"
        )
        for number, name in enumerate(demos)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    print("| demo | median, ms | 95th percentile, ms | moves that changed the picture |")
    print("| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, Path(scratch) / "demos.ipynb")
        with (
            jupyter_server(Path(scratch)) as server,
            chromium() as browser,
            new_page(browser) as page,
            lab.running_notebook(page, server, "demos.ipynb"),
        ):
            for cell, name in zip(cells, demos, strict=True):
                times = [ms for ms in measure(page, cell.id, moves) if ms is not None]
                median, tail = np.percentile(times or [np.nan], [50, 95])
                fast = median <= MEDIAN_MS and tail <= P95_MS
                missed |= not fast
                print(
                    f"| `{name}` | {median:.0f} | {tail:.0f}{'' if fast else ' (too slow)'} "
                    f"| {len(times)} of {moves} |",
                    flush=True,
                )
    raise typer.Exit(int(missed))


if __name__ == "__main__":
    typer.run(main)
