"""From a recipe and labelled posts to a saved detector."""
