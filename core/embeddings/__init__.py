"""Word embeddings: words and a memory-mapped matrix."""
