"""The time from moving a control to new pixels, for each demo, in Chromium.

    python -m benchmarks.demos [SUBPACKAGE[.DEMO] ...] [--site FOLDER]

One JupyterLab has a notebook for each way: today's, the released commit's (taken from git), and
`interact` with a new figure. Each demo makes the same seeded moves in all of them, in turn. The
clock starts at the browser's input event, and stops when the frame that holds the new picture has
been rendered. A newer demo is timed alone. Run it on an otherwise idle machine.
"""

import io
import json
import subprocess
import tarfile
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import nbformat
import numpy as np
import typer
from playwright.sync_api import Locator, Page

from helpers.demos.catalogue import select
from tests.browser import lab
from tests.browser.player import settle
from tests.browser.servers import chromium, jupyter_server, new_page

RELEASED = "e8f348a"
TARGET_SHARE, TARGET_BYTES_SHARE = 0.6, 0.1
INTERACT_MOVES, MOVES_WITHOUT_KERNEL = 3, 12

# This runs on the released code. Unpickling a copy of the figure is quicker than plotting again.
_INTERACT = """
import pickle
import ipywidgets
def interactive(live):
    def draw(**values):
        live._enter(tuple(values[name] for name in live._scene_controls))
        caption = live._update(**values)
        figure = pickle.loads(pickle.dumps(live.figure))
        figure.set_layout_engine("constrained")
        for artist in figure.findobj(lambda artist: artist.get_animated()):
            artist.set_animated(False)
        display(figure, caption)
    return ipywidgets.interactive(draw, **{n: c.widget() for n, c in live.controls.items()})
%matplotlib inline
"""

# Gives the wait in ms, the screen refreshes that it missed, and the bytes that the kernel sent. It
# gives null if no picture comes, as when a control has no effect at the present settings.
_MOVE = """async (cell, [number, share]) => {
    const inputs = [...cell.querySelectorAll('.noUi-target, select, input[type]')];
    const input = inputs[number % inputs.length];
    const refresh = () => new Promise(requestAnimationFrame);
    let drawn, missed = 0, done = false;
    const picture = new Promise(resolve => { drawn = resolve; });
    const player = cell.querySelector('.mlcourse-live:has(canvas)');
    const onLoad = event => event.target.decode().catch(() => {}).then(() => drawn(true));
    const watcher = new MutationObserver(() => drawn(true));
    if (player) watcher.observe(player, {attributeFilter: ['data-shown']});
    else cell.addEventListener('load', onLoad, true);
    await new Promise(resolve => setTimeout(resolve, 60 + 17 * Math.random()));
    const [start, bytes] = [performance.now(), window.received];
    const giveUp = setTimeout(drawn, cell.querySelector('.mlcourse-live') ? 1000 : 3000, false);
    (async () => { while (!done) { await refresh(); missed += !done; } })();
    if (input.noUiSlider) {
        const {min, max} = input.noUiSlider.options.range;
        input.noUiSlider.set(min + share * (max - min));
    } else if (input.type === 'checkbox') input.click();
    else {
        if (input.type === 'range') input.value = Math.round(share * input.max);
        else input.selectedIndex = (input.selectedIndex + 1) % input.length;
        for (const kind of ['input', 'change'])
            input.dispatchEvent(new Event(kind, {bubbles: true}));
    }
    const came = await picture;
    done = true;
    await refresh();
    await new Promise(resolve => setTimeout(resolve));
    const result = [performance.now() - start, missed, window.received - bytes];
    clearTimeout(giveUp);
    watcher.disconnect();
    cell.removeEventListener('load', onLoad, true);
    return came ? result : null;
}"""

_COUNT_BYTES = """window.received = 0;
window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        this.addEventListener('message', ({data}) => received += data.byteLength ?? data.length);
    }
};"""


def measure(cell: Locator, count: int) -> Any:
    """A row for each move that changed the picture. Each slider jumps about half of its length."""
    shares = (np.arange(count) * 0.618034 + 0.2) % 1
    moves = (cell.evaluate(_MOVE, [k, float(share)]) for k, share in enumerate(shares))
    return np.array([move for move in moves if move])


def in_notebook(page: Page, number: int, count: int) -> Any:
    page.bring_to_front()
    cell = lab.go_to(page, f"demo-{number}")
    cell.locator("canvas, img").first.wait_for()
    page.wait_for_timeout(1200)
    return measure(cell, count)


def unpack_released(folder: Path, names: list[str]) -> list[str]:
    """Return those of the demos that it has."""
    archive = subprocess.check_output(["git", "archive", RELEASED, "helpers"])
    with tarfile.open(fileobj=io.BytesIO(archive)) as released:
        released.extractall(folder / RELEASED, filter="data")
    code = "".join(path.read_text() for path in folder.glob("*/helpers/demos/*/*.py"))
    return [name for name in names if f"def {name.split('.')[1]}(" in code]


def write_notebooks(folder: Path, names: list[str], released: list[str]) -> list[str]:
    old = f"import sys\nsys.path.insert(0, {RELEASED!r})"
    ways = {
        "ours": ("", "{}"),
        "old": (old, "{}"),
        "interact": (old + _INTERACT, "interactive({})"),
    }
    for way, (start, call) in ways.items():
        cells = [nbformat.v4.new_code_cell(start)]
        for number, name in enumerate(names):
            code = f"from helpers.demos import {name.split('.')[0]}\n{call.format(f'{name}()')}"
            if way == "ours" or name in released:
                cells.append(nbformat.v4.new_code_cell(code, id=f"demo-{number}"))
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{way}.ipynb"
        )
    return [f"{way}.ipynb" for way in ways]


def on_site(page: Page, site: Path, name: str, count: int) -> Any:
    page.bring_to_front()
    page.goto((site.resolve() / f"demo-{name.split('.')[1].replace('_', '-')}.html").as_uri())
    settle(page.locator(".mlcourse-live"))
    return measure(page.locator("main"), count)


def main(
    names: Annotated[list[str] | None, typer.Argument()] = None,
    site: Annotated[Path | None, typer.Option(help="A folder from `mlcourse site`.")] = None,
    moves: int = 30,
) -> None:
    """Print a row for each demo. Exit with 1 if one misses a target."""
    demos, missed, waits = list(select(names or [])), [], []
    print(
        f"| Demo | Median, ms | {RELEASED} | 95th percentile, ms | {RELEASED} | `interact` ", end=""
    )
    print(
        f"| Seen, ms | Site, ms | Late frames | Frame, kB | {RELEASED} |\n| --- "
        + "| ---: " * 10
        + "|"
    )
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        released = unpack_released(Path(scratch), demos)
        files = write_notebooks(Path(scratch), demos, released)
        server = stack.enter_context(jupyter_server(Path(scratch)))
        browser = stack.enter_context(chromium())
        pages = [stack.enter_context(new_page(browser)) for _ in range(len(files) + 1)]
        for page, file in zip(pages, files, strict=False):
            page.add_init_script(_COUNT_BYTES)
            stack.enter_context(lab.running_notebook(page, server, file))
        for number, name in enumerate(demos):
            old = slow = np.full((1, 3), np.nan)
            if name in released:
                old = in_notebook(pages[1], number, moves)
                slow = in_notebook(pages[2], number, INTERACT_MOVES)
            ours = in_notebook(pages[0], number, moves)
            fresh = ours[ours[:, 2] > 0]  # A move can land on a frame that was seen.
            cell = lab.go_to(pages[0], f"demo-{number}")
            cell.get_by_role("button", name="Reset").click()
            seen = measure(cell, min(moves, MOVES_WITHOUT_KERNEL))
            recorded = on_site(pages[3], site, name, MOVES_WITHOUT_KERNEL) if site else seen[:0]
            at_once = np.concatenate([seen, recorded])
            (median, tail), (old_median, old_tail) = (
                np.percentile(rows[:, 0], [50, 95]) for rows in (fresh, old)
            )
            size, old_size = (np.median(rows[:, 2]) / 1000 for rows in (fresh, old))
            site_ms = f"{np.median(recorded[:, 0]):.0f}" if site else ""
            row = (
                f"| `{name.split('.')[1]}` | {median:.0f} | {old_median:.0f} | {tail:.0f} "
                f"| {old_tail:.0f} | {np.median(slow[:, 0]):.0f} | {np.median(seen[:, 0]):.0f} "
                f"| {site_ms} | {np.sum(at_once[:, 1] > 0)} of {len(at_once)} "
                f"| {size:.1f} | {old_size:.0f} |"
            )
            print(row.replace("| nan ", "| "), flush=True)
            if name in released:
                waits.append((fresh[:, 0], old[:, 0]))
            is_slow = median > TARGET_SHARE * old_median or tail > TARGET_SHARE * old_tail
            missed += [name] * bool(is_slow or size > TARGET_BYTES_SHARE * old_size)
    if waits:
        ours, old = (np.percentile(np.hstack(way), [50, 95]) for way in zip(*waits, strict=True))
        print(f"\nCompared moves, median and 95th percentile: {ours.round()} ms, {old.round()}.")
    print(f"Short of a target: {json.dumps(missed)}")
    raise typer.Exit(bool(missed))


if __name__ == "__main__":
    typer.run(main)
