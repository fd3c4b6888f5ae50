"""Pictures that carry a text description and need no kernel."""

import base64
import html
import io
import re
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

# Figures are drawn at DPI and shown at 100 pixels an inch, which keeps them crisp on a projector.
DPI = 125
SCREEN_DPI = 100

Bundle = tuple[dict[str, Any], dict[str, Any]]


def as_html(text: str) -> str:
    """Plain text as HTML. Line breaks are kept, and **two stars** make bold."""
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape(text)).replace("\n", "<br>")


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def picture_bundle(png: bytes, inches: float, description: str, below: str = "") -> Bundle:
    """Jupyter's display data and metadata for a picture `inches` wide, with HTML `below` it."""
    encoded = base64.b64encode(png).decode()
    width = round(inches * SCREEN_DPI)
    # JupyterLab gives a bare PNG no alt attribute, hence the HTML beside it.
    page = (
        f'<img src="data:image/png;base64,{encoded}" alt="{html.escape(description)}" '
        f'width="{width}" style="max-width:100%;height:auto">{below}'
    )
    data = {"text/plain": description, "text/html": page, "image/png": encoded}
    return data, {"image/png": {"alt": description, "width": width}}


def show(figure: Figure, description: str) -> None:
    """Display a static figure with a description for readers who cannot see it, and close it."""
    from matplotlib import pyplot  # Live demos never need it, and it is slow to import.

    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
    pyplot.close(figure)
    data, metadata = picture_bundle(png.getvalue(), figure.get_figwidth(), description)
    display(data, metadata=metadata, raw=True)
