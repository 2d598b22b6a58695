"""Files that do not arrive, and a worker that fails."""

import re
import threading
from itertools import product

import pytest

from tests.support.lengths import long_but

FAULTS = ("missing", "truncated", "stalled")
FILES = ("python-", "pyodide-glue", "/library-", "/start-", r"pyodide-(?!glue)", "bokeh-")
OWN_SCRIPT = "/lab-"
USUAL = {
    ("python-", "truncated"),
    ("/start-", "stalled"),
    (OWN_SCRIPT, "missing"),
}
POINTS = {"x": [-0.5, 0, 0.5], "y": [1, 0, 0.5]}


def _impatient(site, milliseconds):
    page = re.sub(rb'"patience":\d+', b'"patience":%d' % milliseconds, site["index.html"])
    return {**site, "index.html": page}


@pytest.mark.parametrize(("file", "fault"), long_but(USUAL, product((*FILES, OWN_SCRIPT), FAULTS)))
def test_a_failed_load_says_so_and_a_retry_keeps_the_work(visit, new_host, site, file, fault):
    (path,) = [path for path in site if re.search(file, path)]
    host = new_host(_impatient(site, 4000) if fault == "stalled" else site)
    host.faults[path] = stall = threading.Event() if fault == "stalled" else fault
    lab = visit(host.url, errors_expected=True, wait_until="commit")
    drawn = file in FILES
    if drawn:
        lab.page.wait_for_function("() => window.lab")
        lab.mouse.click(*lab.pixel(0.5, 0.9))
    lab.page.wait_for_selector("html[data-lab=failed]", state="attached")
    cause = lab.page.locator("[data-status=cause]").inner_text()
    assert (path if path.endswith(".bin") else "script") in cause
    host.faults.clear()
    lab.page.evaluate("() => { boot.config.patience = 15000 }")
    lab.page.get_by_role("button", name="Try again").click(no_wait_after=True)
    if fault == "stalled":
        stall.set()
    assert len(lab.ready().state["x"]) == 12 + drawn


def test_a_view_that_cannot_be_fetched_changes_nothing_and_works_later(visit, host):
    host.faults["/more-"] = "missing"
    lab = visit(host.url, errors_expected=True).ready()
    lab.widget("view").get_by_role("combobox").select_option(label="Residuals")
    lab.page.get_by_text("nothing has changed").wait_for()
    assert lab.state["view"] == "none"
    assert lab.widget("view").get_by_role("combobox").input_value() == "Why this fit?"
    host.faults.clear()
    lab.set(view="residuals")
    assert lab.page.locator('[data-slot="caption"]').inner_text()


def _sabotage(lab, script):
    """Runs `script` in the worker, in place of its answer to the next request."""
    lab.page.workers[-1].evaluate(f"() => {{ onmessage = () => {{ {script} }} }}")


@pytest.fixture
def working(visit, host):
    lab = visit(host.url, errors_expected=True).ready()
    lab.set(**POINTS)
    lab.choose("noise", "Laplace")
    lab.set()
    return lab


def test_a_worker_that_throws_is_restarted_with_the_work_and_its_undo(working):
    _sabotage(working, "throw new Error('out of memory')")
    working.mouse.click(*working.pixel(0.5, 0.9))
    state = working.state
    assert (len(state["x"]), state["noise"]) == (4, "laplace")
    assert not working.page.get_by_role("alert").filter(visible=True).count()
    working.press("Undo")
    working.press("Undo")
    assert {**POINTS, "noise": "gaussian"}.items() <= working.state.items()


def test_a_newer_request_overtakes_a_slow_one_and_a_runaway_is_stopped(working):
    page = working.page
    page.evaluate("() => { boot.config.patience = 8000 }")
    _sabotage(working, "for (;;);")
    working.mouse.click(*working.pixel(0.5, 0.9))
    page.get_by_text("Still working on that").wait_for()
    working.choose("noise", "Cauchy")
    before = working.state
    assert (len(before["x"]), before["noise"]) == (4, "cauchy")

    _sabotage(working, "for (;;);")
    working.choose("noise", "Gaussian")
    working.press("Stop")
    page.get_by_text("You stopped it").wait_for()
    assert working.state == before
    assert working.widget("noise").get_by_role("radio", name="Cauchy").is_checked()


@pytest.mark.long
def test_a_worker_that_dies_in_silence_is_noticed(working):
    page, before = working.page, working.state
    _sabotage(working, "close()")
    page.clock.install()
    working.choose("noise", "Cauchy")
    page.clock.fast_forward("00:05")
    page.get_by_text("Still working on that").wait_for()
    page.clock.fast_forward("03:00")
    page.get_by_text("It took too long").wait_for()
    assert working.state == before
