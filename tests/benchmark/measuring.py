"""Measurements through the page, shared by the benchmark's sections."""

import json
import os
import platform
import statistics
from collections import Counter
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


def cpu_spent(page, action):
    """Milliseconds of CPU during `action`, by the thread and the event of Chromium's trace."""
    browser = page.context.browser
    kinds = ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.wasm"]
    browser.start_tracing(page=page, categories=kinds)
    action()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    spent = Counter()
    for event in events:
        spent[names.get((event["pid"], event["tid"])), event["name"]] += event.get("tdur", 0) / 1000
    return spent
