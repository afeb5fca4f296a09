"""A detector's verdicts as tables, and how good they are."""
