"""A cold start, beside the stock page."""

from statistics import median

from tests.benchmark.measuring import OURS_READY, cold_start, table
from tests.benchmark.stock import stock_files
from tests.support.host import Host

RUNS = 5
# Its page sets this once Python has run the app and the two are linked.
STOCK_READY = "window.jsdoc"


def section(browser, site):
    with Host(site, compress=True) as ours, Host(stock_files(), compress=True) as stock:
        pages = {
            "Likelihood Lab": (ours, OURS_READY),
            "stock `panel convert`": (stock, STOCK_READY),
        }
        # The first round only lets the hosts compress their files.
        rounds = [[cold_start(browser, *page) for page in pages.values()] for _ in range(RUNS + 1)]
    medians = [[*map(median, zip(*runs, strict=True))] for runs in zip(*rounds[1:], strict=True)]
    rows = [
        [name, f"{seconds:.2f} s", f"{medians[-1][0] / seconds:.1f}×", f"{size / 1e6:.1f} MB"]
        for name, (seconds, size) in zip(pages, medians, strict=True)
    ]
    return f"""## Starting

Cold cache, loopback, gzip; medians of {RUNS} alternating runs. The stock page is a small regression
app through `panel convert --to pyodide-worker`, served locally, with its packages in one zip in
place of micropip's installs.

{table(["Page", "Ready", "Sooner than stock", "Transferred"], rows)}"""
