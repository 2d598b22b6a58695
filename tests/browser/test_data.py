import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.support.driver import PHONE, Lab
from tests.support.files import workbook

EDGES = ("x_min", "x_max", "y_min", "y_max")
BRING = """([kind, text]) => {
    const data = new DataTransfer();
    if (kind === "paste") data.setData("text/plain", text);
    else data.items.add(new File([text], "dropped.csv"));
    const details = {clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true};
    document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, details));
}"""


def menu(lab, title, entry):
    lab.page.locator("summary", has_text=title).click()
    lab.press(entry)


def choose_file(lab, name, content):
    with lab.page.expect_file_chooser() as chooser:
        menu(lab, "Data", "Open a file")
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def downloaded(lab, entry):
    with lab.page.expect_download() as download:
        menu(lab, "Share", entry)
    return Path(download.value.path()).read_bytes()


def many(seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 4000)).tolist()
    return {"x": x, "y": y}


def window(lab):
    state = lab.state
    return np.array([state[edge] for edge in EDGES])


@pytest.mark.parametrize(
    "content",
    [
        "Größe;y\r\n1,5;2\r\n3;7\r\n".encode("cp1252"),
        "Größe\ty\n1.5\t2\n3\t7\n".encode("utf-16"),
        workbook(a=[["Größe", "y"], [1.5, 2], [3, 7]]),
    ],
    ids=["Windows", "UTF-16", "xlsx"],
)
def test_a_chosen_file_is_read_in_the_worker(lab, content):
    choose_file(lab, "mine", content)
    state = lab.state
    assert (state["x_label"], state["x"], state["y"]) == ("Größe", [1.5, 3], [2, 7])


@pytest.mark.parametrize("how", ["drop", "paste"])
def test_a_table_can_be_dropped_or_pasted(lab, how):
    lab.page.evaluate(BRING, [how, "2024-01-01\t2\n5 Jan 2024\t7\n"])
    assert lab.state["x"] == [0, 4]


def test_a_table_can_be_typed_into_the_paste_dialog(lab):
    menu(lab, "Data", "Paste a table")
    lab.page.get_by_label("The table, with").fill("1 2\n3 8")
    lab.press("Read it")
    assert lab.state["y"] == [2, 8]


def test_columns_and_alphabet_are_chosen_in_a_dialog_that_escape_cancels(lab):
    before, content = lab.state, "a,b,質量\n1,2,3\n4,6,5\n".encode("cp932")
    dialog = lab.page.get_by_role("dialog", name="Choose the columns")
    choose_file(lab, "mine.csv", content)
    dialog.press("Escape")
    dialog.wait_for(state="hidden")
    assert lab.state == before
    choose_file(lab, "mine.csv", content)
    dialog.get_by_label("Alphabet").select_option("Japanese")
    dialog.get_by_role("checkbox", name="a", exact=True).uncheck()
    lab.set()
    dialog.get_by_role("checkbox", name="質量").check()
    dialog.locator("[name=y]").select_option("b")
    lab.press("Load 2 points")
    state = lab.state
    assert (state["x_label"], state["x"], state["y"]) == ("質量", [3, 5], [2, 6])


def test_a_real_set_shows_its_credit(lab):
    menu(lab, "Data", "Stars of CYG")
    assert "Rousseeuw" in lab.text("source")


def test_points_are_typed_added_and_deleted_in_the_table(lab):
    lab.set(x=[0, 1], y=[0, 1])
    menu(lab, "Data", "Edit as a table")
    keys = lab.page.keyboard
    lab.page.get_by_label("y of point 1").fill("1/2")
    keys.press("Enter")
    keys.type("2,5\n")
    for x in "34":
        lab.page.get_by_label("x of a new point").focus()
        for key in (x, "Tab", "9", "Enter"):
            keys.press(key)
        lab.set()
    lab.press("Delete point 3")
    state = lab.state
    keys.press("Escape")
    assert (state["x"], state["y"]) == ([0, 1, 4], [0.5, 2.5, 9])
    lab.page.get_by_role("dialog").wait_for(state="hidden")


def test_only_a_wheel_with_ctrl_zooms_and_it_keeps_the_place_under_the_pointer(lab):
    before = window(lab)
    lab.mouse.move(*lab.pixel(0.25, 0.5))
    lab.mouse.wheel(0, -100)
    assert (window(lab) == before).all()
    lab.page.keyboard.down("Control")
    lab.mouse.wheel(0, -100)
    lab.page.keyboard.up("Control")
    lab.page.wait_for_function("low => lab.getState().x_min > low", arg=before[0])
    assert window(lab)[:2] @ [0.75, 0.25] == pytest.approx(before[:2] @ [0.75, 0.25], abs=0.005)


def test_panning_draws_no_point_and_fit_to_data_comes_back(lab):
    lab.press("Show all the points")
    before, count = window(lab), len(lab.state["x"])
    lab.press("Pan and pinch")
    lab.drag(lab.pixel(0.2, 0.5), lab.pixel(0.7, 0.5))
    lab.press("Pan and pinch")
    half = (before[1] - before[0]) / 2
    assert window(lab) == pytest.approx(before - [half, half, 0, 0], abs=0.01)
    assert len(lab.state["x"]) == count
    lab.press("Show all the points")
    assert (window(lab) == before).all()


def test_two_fingers_pinch_once_panning_is_on(visit, host):
    lab = visit(host.url, **PHONE).ready()
    before = window(lab)
    lab.page.get_by_role("button", name="Pan and pinch").tap()
    touch = lab.page.context.new_cdp_session(lab.page)
    for kind, reach in (("Start", 0.1), ("Move", 0.15), ("Move", 0.2), ("End", None)):
        places = [lab.pixel(0.5 + side * reach, 0.5) for side in (-1, 1)] if reach else []
        fingers = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(places)]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert window(lab) == pytest.approx(before / 2, abs=0.02)


def test_the_points_the_plot_and_the_script_come_out(lab):
    state = lab.state
    table = np.loadtxt(io.BytesIO(downloaded(lab, "Points as CSV")), delimiter=",", skiprows=1)
    assert table.T.tolist() == [state["x"], state["y"]]
    drawing = ElementTree.fromstring(downloaded(lab, "Plot as SVG"))
    assert len(drawing.findall(".//{*}circle")) == len(state["x"])
    picture = Image.open(io.BytesIO(downloaded(lab, "Plot as PNG"))).convert("RGB")
    assert picture.width == 2 * int(drawing.get("width"))
    assert (np.asarray(picture) == (0x0B, 0x6B, 0xB5)).all(axis=2).sum() > 2000
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    menu(lab, "Share", "Copy as Python")
    lab.page.get_by_text("Copied.").wait_for()
    names = {}
    exec(lab.page.evaluate("navigator.clipboard.readText()"), names)
    lab.page.keyboard.press("Escape")
    assert names["w"] == pytest.approx(lab.result["map"]["weights"])


@pytest.mark.long
def test_many_points_survive_a_reload_in_each_of_two_tabs(visit, host, full):
    first = visit(host.url).ready()
    first.set(**many(0))
    address = first.page.url
    second = Lab(first.page.context.new_page())
    second.page.goto(address)
    assert second.ready().state["y"] == many(0)["y"]
    # In full, more edits than a tab keeps drafts of.
    for edit in range(0 if full else 21, 22):
        first.page.evaluate("edit => lab.setState({y: lab.getState().y.with(0, edit)})", edit)
    for tab, y in ((first, 21), (second, many(0)["y"][0])):
        tab.page.reload()
        assert tab.ready().state["y"] == [y, *many(0)["y"][1:]]


@pytest.mark.parametrize(
    ("method", "error", "word"),
    [
        ("IDBFactory.prototype.open", "SecurityError", "blocked"),
        ("IDBObjectStore.prototype.get", "QuotaExceededError", "full"),
    ],
)
def test_storage_that_fails_is_said_plainly(lab, method, error, word):
    lab.page.evaluate(f"""() => {{
        window.working = {method};
        {method} = () => {{ throw new DOMException("", "{error}"); }};
    }}""")
    try:
        lab.set(**many(1))
    finally:
        lab.page.evaluate(f"() => {{ {method} = working; }}")
    assert f"storage is {word}, so a reload will lose them" in lab.text("message")
    assert len(lab.state["x"]) == 4000
