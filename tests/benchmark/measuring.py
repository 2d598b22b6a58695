"""Measurements through the page, shared by the benchmark's sections."""

import os
import platform
import statistics
from pathlib import Path

SPREAD = ["What", "Target", "Within it", "Median", "Worst", "Where"]


def hardware(browser):
    cpu = Path("/proc/cpuinfo")
    lines = cpu.read_text().splitlines() if cpu.exists() else []
    name = next((line.partition(": ")[2] for line in lines if "model name" in line), None)
    cores = f"{os.cpu_count()} cores of {name or platform.machine()}"
    return f"{cores}, headless Chromium {browser.version}"


def table(head, rows):
    return "\n".join(
        f"| {' | '.join(map(str, row))} |" for row in [head, ["---"] * len(head), *rows]
    )


def spread(what, times, target):
    """A row under SPREAD, from milliseconds by name."""
    worst = max(times, key=times.get)
    within = f"{sum(time <= target for time in times.values())} of {len(times)}"
    found = (f"{time:.0f} ms" for time in (statistics.median(times.values()), times[worst]))
    return [what, f"{target} ms", within, *found, f"`{worst}`"]
