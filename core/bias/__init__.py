"""Bias in embeddings: word lists, debiasing methods and metrics."""
