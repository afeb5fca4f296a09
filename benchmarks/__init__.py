"""Speed, load and scale, measured beside peers in one run. See docs/benchmarks.md."""
