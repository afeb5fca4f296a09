"""Review queues, people's decisions on them, and what those decisions say."""
