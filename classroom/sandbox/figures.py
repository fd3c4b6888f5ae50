"""A student's figure as a PNG. IPython would draw it twice, the first time to find its edges."""

import io

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

_DOTS_PER_INCH = 100
# In inches, for labels and legends that stand outside the figure.
_ROOM_BESIDE, _ROOM_ABOVE = 3, 1.5
_MARGIN_DOTS = 10


def as_png(figure: Figure) -> bytes | None:
    if not figure.axes and not figure.lines:
        return None
    width, height = np.ceil(figure.get_size_inches())
    area = Bbox([[-_ROOM_BESIDE, -_ROOM_ABOVE], [width + _ROOM_BESIDE, height + _ROOM_ABOVE]])
    raw = io.BytesIO()
    figure.savefig(raw, format="rgba", dpi=_DOTS_PER_INCH, bbox_inches=area, transparent=False)
    dots = np.frombuffer(raw.getbuffer(), np.uint32).reshape(
        round(area.height * _DOTS_PER_INCH), -1
    )
    drawn = dots != dots[0, 0]
    rows, columns = (_span(drawn.any(axis=axis)) for axis in (1, 0))
    cropped = np.ascontiguousarray(dots[rows, columns])
    png = io.BytesIO()
    picture = Image.fromarray(cropped.view(np.uint8).reshape(*cropped.shape, 4))
    picture.convert("RGB").save(png, "png", compress_level=1)
    return png.getvalue()


def _span(is_drawn: np.ndarray) -> slice:
    first, last = np.argmax(is_drawn), len(is_drawn) - np.argmax(is_drawn[::-1])
    return slice(max(int(first) - _MARGIN_DOTS, 0), last + _MARGIN_DOTS)
