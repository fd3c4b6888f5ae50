"""Pictures of demos, figures and slides, for a course author to look over.

Run `python -m tests.lectures.preview --help` from the top of the repository.
"""

import base64
import io
import textwrap
from pathlib import Path

import numpy as np
import typer
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from helpers.demos.catalogue import extreme_settings, select
from helpers.demos.gradient_descent import starting_point
from tests.browser import lab
from tests.browser.player import centre, mounted, settle
from tests.browser.servers import chromium, new_page, serving_copies
from tests.lectures.decks import sections_of, words_on
from tests.lectures.running import lecture_paths, read_cells, run_lecture

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
TILE_WIDTH, LABEL_HEIGHT = 660, 62


def write_sheet(tiles, path, columns=2):
    """Save (label, picture) pairs side by side in one PNG."""
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 13)
    for _, picture in tiles:
        picture.thumbnail((TILE_WIDTH - 10, TILE_WIDTH))
    height = LABEL_HEIGHT + max(picture.height for _, picture in tiles)
    sheet = Image.new("RGB", (columns * TILE_WIDTH, -(-len(tiles) // columns) * height), "#e8e8e8")
    for number, (label, picture) in enumerate(tiles):
        left, top = number % columns * TILE_WIDTH, number // columns * height
        sheet.paste(picture, (left, top))
        lines = [part for line in label.splitlines() for part in textwrap.wrap(line, 92)]
        text = "\n".join(lines[:4])
        ImageDraw.Draw(sheet).text((left + 4, top + picture.height), text, "black", font, spacing=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)
    print(path)


@app.command()
def demos(name: str, folder: Path):
    """A sheet for each demo of a subpackage, or for subpackage.function: opening and extremes."""
    for full_name, make in select([name]).items():
        live, tiles = make(), []
        for setting in [{}, *extreme_settings(live)]:
            live.reset().set(**setting)
            tiles.append((f"{setting or 'opening'}\n{live.caption}", Image.fromarray(live.pixels)))
        write_sheet(tiles, folder / f"{full_name}.png")


@app.command()
def figures(lecture: str, folder: Path):
    """Run a lecture, such as 02. Print its cells' text, and put all its pictures on one sheet."""
    (path,) = lecture_paths(lecture)
    tiles = []
    for cell_id, run in run_lecture(path).runs.items():
        pictures = [data["image/png"] for data in run.displays if "image/png" in data]
        tiles += [(cell_id, Image.open(io.BytesIO(base64.b64decode(png)))) for png in pictures]
        if run.text.strip():
            print(f"[{cell_id}]\n{run.text.rstrip()}")
    write_sheet(tiles, folder / f"{path.stem}.png")


@app.command()
def outline(lecture: str):
    """Each section's minutes, and each slide's words. Nothing is run."""
    (path,) = lecture_paths(lecture)
    for section in sections_of(read_cells(path)):
        print(f"{section.title}: {section.minutes} minutes, needs {section.least_minutes}")
        for slide in section.slides:
            print(f"    {words_on(slide):3} words  {slide[0].id}")


@app.command()
def slides(lecture: str, folder: Path, dark: bool = False):
    """Present a lecture in Chromium. List the slides that overflow, and put all on sheets."""
    (path,) = lecture_paths(lecture)
    tiles, overflowing = [], 0
    with (
        serving_copies([path], dark=dark) as server,
        chromium() as browser,
        new_page(browser) as page,
        lab.running_notebook(page, server, path.name),
    ):
        lab.start_deck(page)
        for slide in lab.slides(page):
            label = f"{slide.first_cell}: {slide.height} px high"
            if not slide.is_legible:
                overflowing += 1
                label += f", hides {slide.hidden_height} px and {slide.hidden_width} across"
                label += f", smallest type {slide.smallest_type:.1f} px"
                print(label)
            picture = page.screenshot(type="jpeg", animations="disabled")
            tiles.append((label, Image.open(io.BytesIO(picture))))
    for number, start in enumerate(range(0, len(tiles), 12), 1):
        write_sheet(tiles[start : start + 12], folder / f"{path.stem}-slides-{number}.png", 3)
    print(f"{overflowing} of {len(tiles)} slides overflow or have small type.")
    raise typer.Exit(bool(overflowing))


@app.command()
def animation(file: Path):
    """The start of a descent, dragged round its surface, as a GIF."""
    frames, screen = [], {"viewport": {"width": 860, "height": 480}, "device_scale_factor": 1}
    with chromium() as browser, mounted(browser, starting_point(), **screen) as player:
        page = player.page
        page.add_style_tag(content="main { padding: 8px }")
        page.wait_for_timeout(500)
        x, y = centre(player.root.locator(".mlcourse-grip"))
        page.mouse.move(x, y)
        page.mouse.down()
        for angle in np.linspace(0, 2 * np.pi, 48, endpoint=False):
            page.mouse.move(x + 105 * np.sin(angle), y + 105 * (1 - np.cos(angle)))
            settle(player.root)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    palette = frames[0].quantize(96)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, save_all=True, append_images=rest, duration=120, loop=0, optimize=True)


if __name__ == "__main__":
    app()
