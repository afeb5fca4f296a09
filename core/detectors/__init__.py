"""Loading detectors and scoring with them. Nothing here trains."""
