"""How a result shows itself in a notebook.

Results lie below the code that draws them, so they reach it by name, and only when asked. That
keeps imports one way, and keeps Plotly out of a program that draws nothing.
"""

from importlib import import_module
from typing import Any


def drawn(how: str, result: object, **options: Any) -> Any:
    """What `notebook.as_html` or `notebook.as_figure` makes of the result."""
    return getattr(import_module(".notebook", __package__), how)(result, **options)


class Displayed:
    def _repr_html_(self) -> str:
        return drawn("as_html", self)

    def plot(self, **options: Any) -> Any:
        """The Plotly figure that the dashboard shows. `save_figure` writes it for a paper."""
        return drawn("as_figure", self, **options)
