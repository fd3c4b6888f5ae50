"""The kernel's CPU time for one frame of each demo, beside `interact` with a new figure.

    python -m benchmarks.demos [SUBPACKAGE[.DEMO] ...]

Both sides run in a real kernel, move a real widget through the same seeded settings, run the
demo's own update and send their result. For the new figure, `interact` unpickles a copy of the
demo's figure, which is quicker than plotting it again, and the inline backend displays it.
"""

import json
import pickle
import time
from collections.abc import Callable
from typing import Annotated, Any

import ipywidgets as widgets
import numpy as np
import typer
from IPython.display import display
from jupyter_client.manager import run_kernel

from helpers.demos import LiveFigure
from helpers.demos.catalogue import select
from helpers.demos.framework.lifetime import close_widgets
from helpers.demos.framework.pictures import DPI

TARGET_RATIO = 8


def moves(live: LiveFigure, count: int) -> list[tuple[str, Any]]:
    """Each control in turn, set to a new value, starting from the opening state."""
    rng, values, names = np.random.default_rng(0), dict(live.values), list(live.controls)
    sequence: list[tuple[str, Any]] = []
    while len(sequence) < count:
        name = names[len(sequence) % len(names)]
        value = live.controls[name].sample(rng)
        if value != values[name]:
            values[name] = value
            sequence.append((name, value))
    return sequence


def cpu_ms(widget: widgets.Widget, value: Any) -> float:
    start = time.thread_time()
    widget.value = value
    return 1000 * (time.thread_time() - start)


def measure(make: Callable[[], LiveFigure], count: int) -> dict[str, list[float]]:
    # The two sides get a demo each, so that neither finds a solve cached by the other.
    live, twin, stand_in = make(), make(), make()
    update = twin._update
    assert update is not None
    snapshot: list[bytes] = []
    drawn = []

    def new_figure(**values: Any) -> None:
        if snapshot:
            twin._enter(tuple(values[name] for name in twin._scene_controls))
            caption = update(**values)
            figure = pickle.loads(snapshot[0])
            figure.set_layout_engine("constrained")
            figure.set_dpi(DPI)
            for artist in figure.findobj(lambda artist: artist.get_animated()):
                artist.set_animated(False)
            display(figure, caption)
            drawn.append(values)

    inputs = {name: control.widget() for name, control in twin.controls.items()}
    interact = widgets.interactive(new_figure, **inputs)
    times: dict[str, list[float]] = {"live": [], "interact": []}
    for name, value in moves(live, count):
        times["live"].append(cpu_ms(live.panel.inputs[name], value))
        snapshot[:] = [pickle.dumps(stand_in.set(**{name: value}).figure)]
        times["interact"].append(cpu_ms(inputs[name], value))
    if len(drawn) != count:  # `interact` swallows exceptions.
        raise RuntimeError(f"interact drew {len(drawn)} of {count} frames")
    close_widgets([interact])
    for demo in (live, twin, stand_in):
        demo.close()
    return times


def measure_in_kernel(client: Any, name: str, count: int) -> dict[str, list[float]]:
    reply = client.execute_interactive(
        f"%matplotlib inline\nfrom benchmarks.demos import *\n"
        f"times = json.dumps(measure(select([{name!r}])[{name!r}], {count}))",
        user_expressions={"times": "times"},
        output_hook=lambda _: None,
    )["content"]
    if reply["status"] != "ok":
        raise RuntimeError(f"{name}: {reply['ename']}: {reply['evalue']}")
    return json.loads(reply["user_expressions"]["times"]["data"]["text/plain"].strip("'"))


def main(names: Annotated[list[str] | None, typer.Argument()] = None, frames: int = 12) -> None:
    """Print the mean cost of a frame. Exit with 1 if a demo is not 8 times cheaper."""
    ratios = []
    print("| demo | live, ms | slowest live frame, ms | interact, ms | times cheaper |")
    print("| --- | ---: | ---: | ---: | ---: |")
    with run_kernel() as client:
        for name in select(names or []):
            times = measure_in_kernel(client, name, frames)
            live, peer = np.mean(times["live"]), np.mean(times["interact"])
            ratios.append(peer / live)
            verdict = "" if ratios[-1] >= TARGET_RATIO else " (too slow)"
            print(
                f"| `{name}` | {live:.1f} | {max(times['live']):.1f} | {peer:.0f} "
                f"| {ratios[-1]:.1f}{verdict} |",
                flush=True,
            )
    raise typer.Exit(any(ratio < TARGET_RATIO for ratio in ratios))


if __name__ == "__main__":
    typer.run(main)
