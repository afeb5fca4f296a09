"""Whose folders these are, and how files, downloads and processes use them."""
