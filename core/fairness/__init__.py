"""Whom a detector fails: error rates by group, and tests of their differences."""
