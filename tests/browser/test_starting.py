import pytest

from app.lab.examples import opening_state
from app.lab.state import State
from tests.support.driver import Lab, fragment

OTHER = State().changed({"x": [-0.5, 0, 0.5], "y": [1, 0, -1], "noise": "laplace"})


def test_the_address_reopens_what_is_on_screen(lab, visit, host):
    lab.mouse.click(*lab.pixel(0.3, 0.9))
    lab.choose("noise", "Cauchy")
    lab.press("Take this question")
    state, result, card = lab.state, lab.result, lab.text("quiz")
    lab.page.wait_for_url(lambda url: "stage=taken" in url)
    again = visit(f"{host.url}#{lab.page.url.partition('#')[2]}").ready()
    assert (again.state, again.result, again.text("quiz")) == (state, result, card)
    assert again.widget("noise").get_by_role("radio", name="Cauchy").is_checked()


def test_a_link_pasted_over_the_address_opens_and_a_broken_one_says_so(lab):
    lab.page.evaluate("hash => location.hash = hash", fragment(OTHER))
    lab.page.wait_for_function("() => lab.getState().noise === 'laplace'")
    lab.page.evaluate("location.hash = 'v=1&<img src=x>=1&end'")
    lab.page.get_by_text("This link could not be opened").wait_for()
    assert lab.state["x"] == opening_state().x.tolist()
    lab.press("Undo")
    assert lab.state["y"] == [1, 0, -1]


def test_a_fit_shows_before_python_and_work_done_meanwhile_is_kept(visit, host):
    python, bokeh = host.hold("python-"), host.hold("bokeh-core")
    lab = visit(host.url)
    page, opening = lab.page, page_state(lab)
    assert page.locator("[data-lab-plot] path[stroke='var(--map)']").count()
    page.get_by_text("Loading Python:").wait_for()
    lab.mouse.click(*lab.pixel(0.2, 0.9))
    assert page.locator("[data-dots] circle").count() == 13
    bokeh.set()
    lab.choose("noise", "Laplace")
    lab.drag(lab.pixel(0.2, 0.9), lab.pixel(0.3, 0.75))
    lab.mouse.click(*lab.pixel_of(0, opening), button="right")
    assert lab.drawn("dots")["v"][-1] == pytest.approx(0.75, abs=0.005)
    assert page.get_attribute("html", "data-lab") == "loading"
    python.set()
    state = lab.ready().state
    assert state["noise"] == "laplace"
    assert state["y"] == pytest.approx([*opening["y"][1:], 1.0], abs=0.02)


def page_state(lab):
    return lab.page.evaluate("lab.getState()")


def test_a_link_never_shows_the_fit_of_other_data(visit, host):
    python = host.hold("python-")
    lab = visit(host.url + fragment(OTHER))
    lab.widget("noise").get_by_role("radio").first.wait_for()
    assert not lab.page.locator(".equation").first.is_visible()
    assert lab.drawn("lines")["u"] == lab.drawn("dots")["u"] == []
    lab.mouse.click(*lab.pixel(0.5, 0.75))
    python.set()
    assert lab.ready().state["y"] == pytest.approx([1, 0, -1, 1], abs=0.02)


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        ("python-", "missing"),
        ("start-", "truncated"),
        ("pyodide-glue", "truncated"),
        ("worker.js", "missing"),
        ("bokeh-core", "truncated"),
        ("panel-", "missing"),
    ],
)
def test_a_failed_load_names_the_file_and_a_retry_keeps_the_work(visit, host, file, fault):
    host.faults[file] = fault
    lab = visit(host.url, errors_expected=True)
    lab.mouse.click(*lab.pixel(0.5, 0.9))
    lab.page.wait_for_selector("html[data-lab=failed]", state="attached")
    assert file in lab.page.locator("[data-status=cause]").inner_text()
    host.faults.clear()
    lab.press("Try again")
    assert len(lab.ready().state["x"]) == 13


def test_it_starts_in_a_sandboxed_frame_on_a_host_with_moodles_types(visit, new_host):
    site = new_host(moodle=True)
    frame = f'<iframe sandbox="allow-scripts" src="{site.url}" width="1300" height="740"></iframe>'
    course = new_host({"index.html": f'<link rel="icon" href="data:,">{frame}'.encode()})
    page = visit(course.url).page
    lab = Lab(page.locator("iframe").element_handle().content_frame()).ready()
    lab.mouse.click(*lab.pixel(0.5, 0.9))
    assert len(lab.state["x"]) == 13


def test_at_most_eight_megabytes_are_transferred(visit, new_host):
    host = new_host(compress=True)
    visit(host.url).ready()
    assert sum(size for _, size in host.served) <= 8e6
