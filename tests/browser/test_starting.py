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
    python, bokeh = host.hold("python-"), host.hold("bokeh-")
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


def test_it_starts_in_a_sandboxed_frame_on_a_host_with_moodles_types(visit, new_host):
    site = new_host(moodle=True)
    frame = f'<iframe sandbox="allow-scripts" src="{site.url}" width="1300" height="740"></iframe>'
    course = new_host({"index.html": f'<link rel="icon" href="data:,">{frame}'.encode()})
    page = visit(course.url).page
    lab = Lab(page.locator("iframe").element_handle().content_frame()).ready()
    lab.mouse.click(*lab.pixel(0.5, 0.9))
    assert len(lab.state["x"]) == 13


# Each page, with the first bundle that it should start without. This lesson is the heaviest.
@pytest.mark.parametrize(
    ("path", "later"), [("", "/quiz-"), ("quiz/", "/more-"), ("lessons/posterior/", "/data-")]
)
def test_a_host_that_compresses_nothing_sends_at_most_seven_megabytes(visit, host, path, later):
    for part in (later, "keeper"):
        host.hold(part)
    visit(host.url + path).ready()
    assert 6e6 < sum(size for _, size in host.served) <= 7e6


def test_the_picture_of_the_fit_is_within_the_first_100_kilobytes(site):
    page = site["index.html"]
    assert page.index(b"</svg>", page.index(b"data-lab-plot tabindex")) <= 100_000


@pytest.mark.long
def test_five_frames_start_as_they_come_into_view_and_download_python_once(visit, new_host):
    site = new_host()
    frame = f'<iframe src="{site.url}" width="250" height="500"></iframe>'
    gap = '<p style="height: 3000px"></p>'
    html = f'<link rel="icon" href="data:,">{gap}{frame * 2}{(gap + frame) * 3}'
    page = visit(new_host({"index.html": html.encode()}).url).page
    page.wait_for_load_state()
    frames = page.locator("iframe").all()
    assert not [name for name, _ in site.served if name.endswith(".bin")]
    for at, running in ((0, 2), (1, 2), (2, 3), (3, 4), (4, 5)):
        frames[at].scroll_into_view_if_needed()
        Lab(frames[at].element_handle().content_frame()).ready()
        started = [each.evaluate("Boolean(window.Bokeh)") for each in page.frames[1:]]
        assert not any(started[running:])
    large = [name for name, _ in site.served if name.endswith(".bin")]
    assert len(large) == len(set(large)) >= 6


def test_the_policy_stops_other_origins_and_eval_in_the_page_and_the_worker(visit, new_host):
    host, other = new_host(), new_host({"index.html": b"elsewhere"})
    page = visit(host.url, errors_expected=True).ready().page
    attempt = """async (url) => [
        await fetch(url).then(() => "fetched", () => "refused"),
        await new Promise(setTimeout).then(() => eval("'ran'")).catch(() => "refused"),
    ]"""
    for place in (page, page.workers[0]):
        assert place.evaluate(attempt, other.url) == ["refused", "refused"]
    assert not other.served


def test_an_old_browser_and_a_file_are_told_what_to_do(browser, host, site, tmp_path):
    (tmp_path / "index.html").write_bytes(site["index.html"])
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_text("It cannot run from a file").wait_for()
        page.add_init_script("delete window.DecompressionStream")
        page.goto(host.url)
        page.get_by_text("This browser is too old").wait_for()
