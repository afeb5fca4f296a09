"""Parts of the Words page."""
