"""Measurements through the page, shared by the benchmark's sections."""

import os
import platform
import statistics
from pathlib import Path

import numpy as np

from tests.support.driver import DESKTOP

OURS_READY = "document.documentElement.dataset.lab === 'ready'"
_WHEN = """condition => new Promise(resolve => {
    const holds = new Function(`return ${condition}`);
    const poll = () => holds() ? resolve(performance.now()) : setTimeout(poll, 5);
    poll();
})"""
# Counts the frames in which a new result was drawn.
_COUNT = """() => {
    window.counter?.abort();
    window.counter = new AbortController();
    window.frames_drawn = new Set();
    const count = () => frames_drawn.add(document.timeline.currentTime);
    addEventListener("lab:update", count, {signal: counter.signal});
}"""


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


def cold_start(browser, host, ready):
    """Seconds and bytes from navigation until `ready` holds, with an empty cache."""
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        host.served.clear()
        page.goto(host.url, wait_until="commit")
        milliseconds = page.evaluate(_WHEN, ready)
        return milliseconds / 1000, sum(size for _, size in host.served)


def sample(count, seed=0):
    """A noisy wave with a few outliers, as lists."""
    rng = np.random.default_rng([count, seed])
    x = rng.uniform(-1, 1, count)
    y = np.sin(rng.uniform(2, 4) * x) + np.clip(0.15 * rng.standard_t(3, count), -0.8, 0.8)
    return {"x": x.round(4).tolist(), "y": y.round(4).tolist()}


def refits_a_second(lab, start, swing, moves=90):
    """Holds the mouse down at `start` and swings it by up to `swing` pixels, once a frame."""
    lab.mouse.move(*start)
    lab.mouse.down()
    lab.page.evaluate(_COUNT)
    began = lab.page.evaluate("performance.now()")
    # Chromium hands over one move a frame, and each call returns when it has.
    for step in range(1, moves + 1):
        along = 2 / np.pi * np.arcsin(np.sin(step / 8))
        lab.mouse.move(start[0] + swing[0] * along, start[1] + swing[1] * along)
    drawn, ended = lab.page.evaluate("[frames_drawn.size, performance.now()]")
    lab.mouse.up()
    lab.set()
    return 1000 * drawn / (ended - began)


def milliseconds_to_set(lab, *changes):
    """The median time from `lab.setState` until its final result is drawn."""
    timed = """async values => {
        const began = performance.now();
        await lab.setState(values);
        return performance.now() - began;
    }"""
    return statistics.median(lab.page.evaluate(timed, values) for values in changes)
