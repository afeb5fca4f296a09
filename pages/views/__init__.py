"""Each page's own parts, a folder a page."""
