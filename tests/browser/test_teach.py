from bs4 import BeautifulSoup
from playwright.sync_api import expect

from app.lab import link
from tests.support.driver import Lab
from tests.support.qr import scanned

AWKWARD = """<script>alert("a")</script> & 'b'"""


def test_an_instructor_takes_the_lab_as_it_stands_to_a_course_page_and_a_hall(lab, host, visit):
    lab.set(degree=3, y_label=AWKWARD)
    teach_link = lab.page.get_by_role("link", name="Teach")
    teach_link.focus()
    fragment = teach_link.get_attribute("href").partition("#")[2]
    teach = visit(f"{host.url}teach/#{fragment}", permissions=["clipboard-read", "clipboard-write"])
    page = teach.ready().page
    preview = Lab(page.wait_for_selector("iframe").content_frame()).ready()
    assert preview.state == lab.state

    preview.choose("noise", "Cauchy")
    expect(page.locator(".holds")).to_contain_text("degree 3, Cauchy noise")
    page.get_by_role("group", name="Tick controls").get_by_role("button", name="None").click()
    page.get_by_role("checkbox", name="Scale γ").press("Space")
    page.get_by_role("radio", name="Add, move, delete").press("ArrowRight")
    page.get_by_role("textbox", name="Title").fill(AWKWARD)
    expect(preview.page.locator('html[data-absent~="editing"]')).to_be_attached()
    expect(preview.widget("gamma")).to_be_visible()
    expect(preview.widget("degree")).to_be_hidden()
    page.get_by_role("radio", name="Phone").check()
    preview.page.wait_for_function("() => innerWidth === 320")
    preview.page.locator("[data-lab-plot]").scroll_into_view_if_needed()
    preview.drag(preview.pixel_of(4), preview.pixel(0.5, 0.7))
    assert preview.state["y"] != lab.state["y"]

    teach.press("Copy embed code")
    expect(page.get_by_text("Copied.")).to_be_visible()
    code = page.evaluate("navigator.clipboard.readText()")
    (iframe,) = BeautifulSoup(code, "html.parser").find_all()
    address, _, fragment = iframe["src"].partition("#")
    assert address == f"{host.url}?options=1&embed=1&controls=gamma&points=move"
    state = link.read(fragment)
    assert (iframe["title"], state.y_label, state.noise) == (AWKWARD, AWKWARD, "cauchy")
    assert state.y.tolist() == lab.state["y"]

    teach.press("QR code")
    dialog = page.get_by_role("dialog", name="QR code")
    expect(dialog.get_by_role("heading")).to_have_text(AWKWARD)
    teach.press("Full screen")
    page.wait_for_function("() => document.fullscreenElement")
    student_link = page.locator("#student-link").input_value()
    assert student_link == iframe["src"].replace("&embed=1", "")
    assert scanned(page.context, page.screenshot()) == student_link
    page.mouse.click(10, 10)
    page.wait_for_function("() => !document.fullscreenElement")
    teach.press("Close")

    chosen = page.url
    page.get_by_role("radio", name="A quiz").check()
    expect(page.locator("#student-link")).not_to_have_value(student_link)
    expect(page.frame_locator("iframe").locator("main.round")).to_be_attached()
    page.goto(chosen)
    expect(page.locator("#embed-code")).to_have_value(code)
    expect(page.get_by_role("checkbox", name="Degree Q")).not_to_be_checked()
