"""How long a file takes to load and fit, or to be refused."""

import tempfile
from pathlib import Path

import numpy as np

from tests.benchmark.measuring import table
from tests.benchmark.scenarios import sample
from tests.benchmark.watching import watched
from tests.support.files import workbook

_WATCH = """() => {
    window.loaded = new Promise(resolve => addEventListener("change", async () => {
        const began = performance.now();
        await new Promise(setTimeout);
        await lab.setState({});
        resolve(performance.now() - began);
    }, {capture: true, once: true}));
}"""


def _rows(count):
    return list(zip(*sample(count).values(), strict=True))


def _csv(rows):
    return ("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)).encode()


def _files():
    """Each with the number of points that it should give, or None if it should be refused."""
    large = _rows(100_000)
    days = np.datetime64("2000-01-01T00:00") + np.arange(len(large)) * 97
    dated = _csv(zip(days, (y for _, y in large), strict=True))
    return {
        "CSV, 100 rows": (_csv(_rows(100)), 100),
        "xlsx, 100 rows": (workbook(a=_rows(100)), 100),
        "CSV, 100,000 rows": (_csv(large), 100_000),
        "the same with decimal commas": (
            _csv(large).replace(b",", b";").replace(b".", b","),
            100_000,
        ),
        "the same with dates as x": (dated, 100_000),
        "xlsx, 100,000 rows": (workbook(a=large), 100_000),
        "CSV, 210,000 rows": (_csv(large * 2 + large[:10_000]), None),
        "CSV, 51 MB": (b"1,2\n" * 12_750_000, None),
    }


def _seconds(lab, path, count):
    lab.set(x=[0, 1], y=[0, 1])
    lab.page.evaluate(_WATCH)
    lab.page.set_input_files("[data-file=chooser]", path)
    milliseconds = lab.page.evaluate("loaded")
    assert lab.page.evaluate("lab.getState().x.length") == (count or 2)
    assert count or "was not loaded" in lab.text("message")
    return milliseconds / 1000


def section(browser, site):
    rows = []
    with watched(browser, site) as lab, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points")
        for name, (content, count) in _files().items():
            path.write_bytes(content)
            first, again = (_seconds(lab, path, count) for _ in range(2))
            if name == "CSV, 100,000 rows":
                rate = lab.dragged("gamma", 2)[0].rate
            outcome = "fitted" if count else "refused"
            rows.append([name, outcome, f"{first:.2f} s", f"{again:.2f} s"])
    return f"""## Files

From choosing a file until its fit is drawn and its points are stored, or until it is refused. The
model is the opening one: degree 9, with MLE and MAP. The first of each kind fetches its reader.

{table(["File", "Outcome", "First", "Again"], rows)}

With those 100,000 points, dragging the γ slider shows {rate:.0f} new fits a second."""
