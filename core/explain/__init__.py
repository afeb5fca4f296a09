"""What a detector's explanations say over a corpus, under changes, and against people's."""
