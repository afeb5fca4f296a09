"""Posts as words: offsets, normalising, identity terms and the mask."""
