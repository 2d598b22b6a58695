"""Starting, beside the stock page and the floor; and rebuilding."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmark.floor import floor_files
from tests.benchmark.measuring import cpu_spent, table
from tests.benchmark.stock import stock_files
from tests.support.driver import DESKTOP
from tests.support.host import Host
from tests.support.memory import MEASURABLE, private_bytes

RUNS, SLOW_RUNS = 7, 3
HEAVIEST = "posterior"
LINE = (20e6, 0.04)
OURS = "document.documentElement.dataset.lab === 'ready'"
# The stock page sets this once Python has run the app and the two are linked.
STOCK, FLOOR = "window.jsdoc", "window.started"
_WHEN = """() => new Promise(resolve => {{
    const poll = () => ({}) ? resolve(performance.now()) : setTimeout(poll, 10);
    poll();
}})"""
# The thread and the event in Chromium's trace.
_PARTS = {
    "V8 optimising Python, in the background": (
        "ThreadPoolForegroundWorker",
        "wasm.TopTierCompilation",
    ),
    "The page: layout, Bokeh and the widgets": ("CrRendererMain", "RunTask"),
    "The browser's own thread": ("CrBrowserMain", "RunTask"),
}
PROJECT = Path(__file__).parents[2]


@contextmanager
def _settled_page(browser):
    """Chromium spends half a second of CPU on a new window, which is none of the page's doing."""
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.wait_for_timeout(1500)
        yield page


def _start(browser, host, ready, path=""):
    """Seconds and megabytes from navigation until `ready` holds, with an empty cache."""
    with _settled_page(browser) as page:
        host.served.clear()
        page.goto(host.url + path, wait_until="commit")
        milliseconds = page.evaluate(_WHEN.format(ready))
        return milliseconds / 1000, sum(size for _, size in host.served) / 1e6


def _medians(browser, pages, runs):
    rounds = [[_start(browser, *page) for page in pages] for _ in range(runs)]
    return [[*map(median, zip(*each, strict=True))] for each in zip(*rounds, strict=True)]


def _profile(browser, host, ready):
    with _settled_page(browser) as page:

        def start():
            page.goto(host.url, wait_until="commit")
            page.evaluate(_WHEN.format(ready))

        spent = cpu_spent(page, start)
    return [f"{spent[part]:.0f} ms" for part in _PARTS.values()]


def _memory(browser, host, ready, path=""):
    """Megabytes, once the page has been left to do what it does when idle."""
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(host.url + path)
        page.evaluate(_WHEN.format(ready))
        if not MEASURABLE:
            return float("nan")
        # What a collection frees goes back to the system only a little later.
        for wait in (6000, 2000):
            page.wait_for_timeout(wait)
            held = private_bytes(page)
        return held / 1e6


def _repeat(browser, host):
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(host.url)
        page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        context.new_cdp_session(page).send("Network.clearBrowserCache")
        host.served.clear()
        page.reload(wait_until="commit")
        milliseconds = page.evaluate(_WHEN.format(OURS))
        page.wait_for_timeout(4000)
        return milliseconds / 1000, sum(size for _, size in host.served)


def _rebuild(edited, addition):
    """Seconds to build a copy of the project, after an edit that no cache has seen."""
    with tempfile.TemporaryDirectory() as copy:
        for part in ("app", "core"):
            shutil.copytree(PROJECT / part, Path(copy, part))
        with Path(copy, edited).open("a") as file:
            file.write(addition.format(time.time()))
        began = time.perf_counter()
        build = [sys.executable, "-m", "app.publish.cli", "build"]
        subprocess.run(build, cwd=copy, check=True, capture_output=True)
        return time.perf_counter() - began


def section(browser, site):
    with (
        Host(site, compress=True) as host,
        Host(site) as plain,
        Host(floor_files(site), compress=True) as empty,
        Host(stock_files(), compress=True) as converted,
    ):
        pages = [(host, OURS), (converted, STOCK), (empty, FLOOR), (empty, FLOOR, "alone.html")]
        # This also lets the hosts compress their files.
        memory = [_memory(browser, *page) for page in pages]
        others = [
            (host, OURS, "quiz/"),
            (host, OURS, f"lessons/{HEAVIEST}/"),
            (host, OURS, "teach/"),
        ]
        fast = _medians(browser, pages + others, RUNS)
        unzipped = [_start(browser, plain, *page[1:])[1] for page in (pages[0], *others)]
        profiles = [_profile(browser, *page) for page in (pages[0], pages[2])]
        repeat = _repeat(browser, host)
        for each in (host, empty, converted):
            each.line = LINE
        slow = _medians(browser, pages, SLOW_RUNS)
    (ours, size), (stock, _), (floor, _) = fast[:3]
    page = site["index.html"]
    picture = page.index(b"</svg>", page.index(b"data-lab-plot tabindex"))
    edits = {"core/noise.py": "\nEDITED = {}\n", "app/web/css/lab.css": "/* {} */"}
    python, style = (median(_rebuild(*edit) for _ in range(3)) for edit in edits.items())
    rows = [
        ["Cold start, sooner than stock", "6×", f"{stock / ours:.1f}×"],
        ["Cold start, over the floor", "1.25×", f"{ours / floor:.2f}×"],
        ["At 20 Mbit/s and 40 ms, sooner than stock", "3.5×", f"{slow[1][0] / slow[0][0]:.1f}×"],
        [
            "Transferred until ready, gzip and none",
            "7 MB",
            f"{size:.2f} and {unzipped[0]:.2f} MB; with none, the quiz {unzipped[1]:.2f}, "
            f"the heaviest lesson {unzipped[2]:.2f} and Teach {unzipped[3]:.2f}",
        ],
        ["Transferred until the fit shows, no gzip", "100 kB", f"{picture / 1000:.0f} kB"],
        ["A repeat visit", "20 kB", f"{repeat[1]:,} bytes; ready in {repeat[0]:.2f} s"],
        ["Memory of the tab, over stock's", "0.5", f"{memory[0] / memory[1]:.2f}"],
        ["Rebuilding after an edit", "10 s", f"{python:.1f} s for Python, {style:.1f} s for CSS"],
    ]
    names = ("The lab", "Stock", "The floor", "The lab’s worker alone")
    names += ("The quiz", "The heaviest lesson", "Teach")
    details = [
        [name, f"{seconds:.2f} s", f"{size:.1f} MB"]
        + ([f"{slow[at][0]:.2f} s", f"{memory[at]:.0f} MB"] if at < len(pages) else ["", ""])
        for at, (name, (seconds, size)) in enumerate(zip(names, fast, strict=True))
    ]
    return f"""## Starting

{table(["What", "Target", "Measured"], rows)}

{table(["Page", "Ready", "Transferred", "Ready at 20 Mbit/s", "Memory"], details)}

Cold cache, loopback, gzip, in a window that has finished opening; medians of {RUNS} alternating
runs ({SLOW_RUNS} on the slow line, and 3 rebuilds).
Stock is a small regression app through `panel convert --to pyodide-worker`, served locally, with
its packages in one zip in place of micropip's installs. The floor is an empty page whose worker
starts our packed Pyodide and imports NumPy. Memory is the renderer's private memory, eight seconds
after it is ready, when the lab has fetched and built its views. The lab’s worker alone is on an
empty page too, until it has imported the lab: no page around it could do better than that row.

Python's own thread shares the cores with this work, which is why the lab is slower still:

{table(["CPU until ready", "The lab", "The floor"], zip(_PARTS, *profiles, strict=True))}"""
