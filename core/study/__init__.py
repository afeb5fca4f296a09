"""Grids of models, trained and tested from one file."""
