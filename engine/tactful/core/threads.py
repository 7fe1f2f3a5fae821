"""How many threads one model may use."""

import os

import psutil


def thread_count() -> int:
    """More threads than real cores only wait for each other."""
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(1, int(wanted))
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 8
    return min(8, allowed, psutil.cpu_count(logical=False) or 2)
