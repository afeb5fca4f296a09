"""Detectors: what they are, how they are trained, and where they are kept."""
