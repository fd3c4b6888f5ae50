"""Drives a notebook in JupyterLab, and presents it with jupyterlab-deck."""

import contextlib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from playwright.sync_api import Locator, Page

from tests.browser.servers import SLIDE, Server

_PANEL = "window.jupyterapp.shell.currentWidget"

_MEASURE_SLIDE = """async () => {
    const cells = [...document.querySelectorAll('.jp-Cell.jp-deck-mod-onscreen')];
    cells.forEach(cell => cell.querySelectorAll('details').forEach(fold => fold.open = true));
    const frame = () => new Promise(requestAnimationFrame);
    const height = () => cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().height, 0);
    // Editors, formulas and pictures are laid out only once they are on screen.
    for (let last = -1, steady = 0; steady < 3; last = height(), await frame())
        steady = height() === last ? steady + 1 : 0;
    const all = selector => cells.flatMap(cell => [...cell.querySelectorAll(selector)])
        .filter(part => part.checkVisibility({visibilityProperty: true}));

    // A quiz is measured at its tallest question and answer.
    for (const quiz of all('.mlcourse-quiz')) {
        const [previous, next] = quiz.querySelectorAll('button');
        const choices = () => quiz.querySelectorAll('input');
        let [tallest, question] = [{height: 0}, 0];
        for (; ; next.click(), question++) {
            choices().forEach((choice, place) => {
                choice.click();
                if (height() > tallest.height) tallest = {height: height(), question, place};
            });
            if (next.disabled) break;
        }
        for (; question > tallest.question; question--) previous.click();
        choices()[tallest.place].click();
        await frame();
    }

    const parts = all('.jp-RenderedHTMLCommon, .jp-OutputArea-output, .cm-scroller, pre, ' +
        'mjx-container, .mlcourse-listing');
    const hidden = parts.filter(part => part.clientWidth > 0)
        .map(part => part.scrollWidth - part.clientWidth);
    const view = cells[0].closest('.jp-WindowedPanel-outer').getBoundingClientRect();
    const above = Math.max(view.top, 0) - cells[0].getBoundingClientRect().top;
    const below = cells.at(-1).getBoundingClientRect().bottom - Math.min(view.bottom, innerHeight);
    const cut = Math.max(above, 0) + Math.max(below, 0);

    // Indices and powers are smaller by design. A figure's type is 14 points.
    const holdsText = part => [...part.childNodes].some(n => n.nodeType === 3 && n.data.trim());
    const texts = all(':not(mjx-container *, sub, sup)')
        .filter(part => holdsText(part) || part.matches('mjx-container, select'));
    const figureType = (part, pixels) => part.getBoundingClientRect().width / pixels * 1400 / 72;
    const wide = part => parseFloat(getComputedStyle(part).getPropertyValue('--wide'));
    const sizes = [
        ...texts.map(part => parseFloat(getComputedStyle(part).fontSize)),
        ...all('img[width]').map(image => figureType(image, image.getAttribute('width'))),
        ...all('.mlcourse-stage').map(stage => figureType(stage, wide(stage))),
    ];
    return [Math.round(height()), Math.round(cut), Math.max(0, ...hidden), Math.min(...sizes)];
}"""


@dataclass(frozen=True)
class Slide:
    first_cell: str
    height: int
    hidden_height: int
    hidden_width: int
    smallest_type: float

    @property
    def is_legible(self) -> bool:
        # A formula's italic overhang can add a few pixels that hide nothing.
        fits = 0 < self.height <= SLIDE[1] and self.hidden_height <= 1 and self.hidden_width <= 4
        return fits and self.smallest_type >= 24


def command(page: Page, name: str, **arguments: object) -> None:
    """Run one of JupyterLab's commands and wait for it."""
    page.evaluate(
        "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }",
        [name, arguments],
    )


def open_notebook(page: Page, server: Server, path: str) -> None:
    """In a fresh workspace."""
    page.goto(server.url(f"lab/workspaces/{uuid.uuid4().hex}/tree/{path}"))
    # Not the kernel's status, which stays unknown if its first "idle" came before the connection.
    page.wait_for_function(
        """() => {
            const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
            return context?.isReady && context.session?.kernel?.connectionStatus === 'connected';
        }"""
    )
    page.evaluate("window.jupyterapp.restored")
    page.evaluate("window.jupyterapp.shell.collapseLeft()")


@contextlib.contextmanager
def running_notebook(page: Page, server: Server, path: str) -> Iterator[None]:
    """Open a notebook and run all its cells. Afterwards stop its kernel."""
    open_notebook(page, server, path)
    try:
        command(page, "notebook:run-all-cells")
        errors = page.evaluate(
            f"""{_PANEL}.model.toJSON().cells.flatMap(cell => (cell.outputs ?? [])
                .filter(output => output.output_type === 'error' || output.name === 'stderr')
                .map(output => `${{cell.id}}: ${{output.evalue ?? output.text}}`))"""
        )
        if errors:
            raise AssertionError(f"{path} did not run cleanly: {errors}")
        yield
    finally:
        page.evaluate(f"{_PANEL}.sessionContext.shutdown()")


def printed(page: Page) -> str:
    """What the notebook's cells have printed, with the plain text of what they displayed."""
    return page.evaluate(
        f"""{_PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
            .map(output => output.text ?? output.data?.['text/plain']).join()"""
    )


def go_to(page: Page, cell_id: str) -> Locator:
    """Make a cell the active one, which in a deck also turns to its slide."""
    page.evaluate(
        f"""async id => {{
            const notebook = {_PANEL}.content;
            notebook.mode = 'command';
            notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === id);
            if (document.body.dataset.jpDeckMode) return;
            // JupyterLab attaches a long notebook's cells by degrees, and guesses their heights.
            const {{node}} = notebook.activeCell;
            const top = () => node.getBoundingClientRect().top;
            for (let last = NaN; !node.isConnected || last !== top(); ) {{
                node.scrollIntoView();
                last = top();
                await new Promise(done => setTimeout(done, 100));
            }}
        }}""",
        cell_id,
    )
    return page.locator(".jp-Cell.jp-mod-active")


def start_deck(page: Page) -> None:
    command(page, "deck:start")
    page.locator(".jp-deck-mod-onscreen").first.wait_for()
    page.wait_for_timeout(200)


def showing(page: Page) -> list[str]:
    """The ids of the cells that the deck shows now."""
    return page.evaluate(
        f"""{_PANEL}.content.widgets.filter(cell => cell.hasClass('jp-deck-mod-visible'))
            .map(cell => cell.model.id)"""
    )


def press(page: Page, key: str) -> list[str]:
    """Press a key that turns the deck, and return the ids of the cells that it then shows."""
    visible = "[...document.querySelectorAll('.jp-deck-mod-visible')].map(c => c.innerText).join()"
    before = page.evaluate(visible)
    page.keyboard.press(key)
    page.wait_for_function(f"before => {visible} !== before", arg=before, timeout=20_000)
    return showing(page)


def slides(page: Page) -> Iterator[Slide]:
    """Turn to each slide of a started deck, with all its fragments shown and its folds open."""
    cells = page.evaluate(
        f"""{_PANEL}.content.widgets.map(cell =>
            [cell.model.id, cell.model.getMetadata('slideshow')?.slide_type])"""
    )
    groups: list[list[str]] = []
    for cell_id, kind in cells:
        if kind in ("slide", "subslide") or not groups:
            groups.append([])
        if kind not in ("skip", "notes"):
            groups[-1].append(cell_id)
    for group in groups:
        go_to(page, group[-1])
        page.wait_for_function(
            """count => {
                const cells = [...document.querySelectorAll('.jp-Cell.jp-deck-mod-onscreen')];
                return cells.length >= count && cells.every(cell =>
                    // A demo's still version stands in for it until it has loaded.
                    !cell.querySelector('[class^=still-]')?.checkVisibility() &&
                    [...cell.querySelectorAll('img')].every(image => image.complete));
            }""",
            arg=len(group),
            timeout=30_000,
        )
        yield Slide(group[0], *page.evaluate(_MEASURE_SLIDE))
