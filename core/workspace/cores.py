"""How many cores this process may keep busy."""

import os


def available_cores() -> int:
    if given := os.environ.get("HATELENS_CORES"):
        return max(1, int(given))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
