"""A figure as a vector file, as wide as a column of a paper."""

import threading
from pathlib import Path

import plotly.graph_objects as go

from ..errors import HatelensError, as_user_error, choose
from ..workspace.files import atomic_write

COLUMN_CM = 7.7  # of ACL's two-column style
PIXELS_A_CM = 96 / 2.54
SHRINK = 0.7  # which takes a chart's text from 14 pixels to about 7 points
FORMATS = {".pdf": "pdf", ".svg": "svg"}
_ONE_BROWSER = threading.Lock()  # each drawing starts one, and a server has many visitors


def figure_bytes(figure: go.Figure, suffix: str, width_cm: float = COLUMN_CM) -> bytes:
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    if not width_cm > 0:
        raise HatelensError(f"The width is {width_cm} cm. Give one above 0.")
    options = {
        "format": choose(FORMATS, suffix, "writer for figures that end in"),
        "width": round(width_cm * PIXELS_A_CM / SHRINK),
        "height": figure.layout.height,
        "scale": SHRINK,
    }
    lacking = "Saving a figure needs Chrome or Chromium, which `plotly_get_chrome` installs"
    with _ONE_BROWSER, as_user_error(lacking, ChromeNotFoundError):
        # With MathJax, which no chart uses, Kaleido would go to the network for it.
        return kaleido.calc_fig_sync(on_paper(figure), options, kopts={"mathjax": False})


def on_paper(figure: go.Figure) -> go.Figure:
    """A copy that needs no theme from the dashboard."""
    copy = go.Figure(figure).update_layout(template="plotly_white")
    return copy.update_xaxes(automargin=True).update_yaxes(automargin=True)


def save_figure(figure: go.Figure, path: str | Path, width_cm: float = COLUMN_CM) -> None:
    """Write a `.pdf` or `.svg` file, by default as wide as one of a paper's two columns.

    >>> save_figure(evaluate(detector, posts).plot(), "curve.pdf")
    """
    path = Path(path).expanduser()
    content = figure_bytes(figure, path.suffix, width_cm)
    with atomic_write(path) as scratch:
        scratch.write_bytes(content)
