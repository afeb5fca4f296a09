"""Word embeddings: words and a memory-mapped matrix."""

BUILTIN = "builtin"
FREQUENT = 50_000  # files list their words by frequency, and costly work reads this many
