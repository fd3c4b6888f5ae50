"""A lecture's slides, sections and minutes, read from the notebook as it is saved."""

import re
from dataclasses import dataclass, field

from matplotlib.text import Text

from helpers.demos.catalogue import demos

DEMO_NAMES = {name.partition(".")[2] for name in demos()}
SMALLEST_POINTS, WIDEST_INCHES = 14, 10  # The deck shows a figure at 124 pixels an inch.
MINUTES_A_SLIDE, MINUTES_A_DEMO, MINUTES_A_TASK = 1.25, 5, 4
FURTHER_READING = re.compile(r"^(#{2,3}) (.+)\n\n\*Further reading\.\*", re.MULTILINE)


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def count_words(markdown):
    not_prose = r"```.*?```|\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|</?[a-z]+>|\]\([^)]*\)"
    words = re.sub(not_prose, " ", markdown, flags=re.DOTALL).split()
    return sum(any(letter.isalnum() for letter in word) for word in words)


def slides_of(cells):
    slides = []
    for cell in cells:
        if slide_type(cell) == "slide":
            slides.append([])
        if slides and slide_type(cell) not in ("skip", "notes"):
            slides[-1].append(cell)
    return slides


def words_on(slide):
    """Formulas, code and folded answers aside."""
    text = "\n\n".join(cell.source for cell in slide if cell.cell_type == "markdown")
    return count_words(re.sub(r"<details>.*?</details>", " ", text, flags=re.DOTALL))


@dataclass
class Section:
    title: str
    cells: list = field(default_factory=list)

    @property
    def slides(self):
        return slides_of(self.cells)

    @property
    def minutes(self):
        """Each time that the lecturer's notes state for the section."""
        notes = " ".join(cell.source for cell in self.cells if slide_type(cell) == "notes")
        return [int(n) for n in re.findall(r"This section takes (\d+) minutes", notes)]

    @property
    def least_minutes(self):
        shown = [cell.source for slide in self.slides for cell in slide]
        return (
            MINUTES_A_SLIDE * len(self.slides)
            + MINUTES_A_DEMO * sum(text.partition("(")[0] in DEMO_NAMES for text in shown)
            + MINUTES_A_TASK * sum("**Try it.**" in text for text in shown)
        )


def sections_of(cells):
    """The opening, and what stands under each `##` heading."""
    sections = []
    for cell in cells:
        if cell.cell_type == "markdown" and (heading := re.match(r"##? (.+)", cell.source)):
            sections.append(Section(heading[1]))
        sections[-1].cells.append(cell)
    return sections


def further_reading(cells):
    """The cells from each heading that is marked so, up to the next heading of its rank."""
    marked, rank = [], 0
    for cell in cells:
        heading = cell.cell_type == "markdown" and re.match(r"(#+) ", cell.source)
        if heading and (not rank or len(heading[1]) <= rank):
            rank = len(heading[1]) if FURTHER_READING.match(cell.source) else 0
        if rank:
            marked.append(cell)
    return marked


def illegible_parts(figure):
    """What of a figure would be under 24 px on a slide, or cut off by the figure's edge."""
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    faults = [f"{t.get_text()!r} is small" for t in texts if t.get_fontsize() < SMALLEST_POINTS]
    if figure.get_figwidth() > WIDEST_INCHES:
        faults.append(f"it is over {WIDEST_INCHES} inches wide")
    for part in (*figure.axes, *figure.legends):
        box = part.get_tightbbox()
        if box and not all(figure.bbox.padded(1).contains(*end) for end in (box.min, box.max)):
            faults.append(f"{part} is cut off")
    return faults
