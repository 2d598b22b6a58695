import io
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.lab.data import limits
from app.lab.data.reading.source import Choice, Source
from tests.support.desk import Page
from tests.support.files import bring, fields, workbook

X, Y = [1, 2, 4, 7], [2.5, -3.75, 1200.5, 9]
PLAIN = "mass,Größe\n1,2.5\n2,-3.75\n4,1200.5\n7,9\n"
BODY = PLAIN.partition("\n")[2]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
ROWS = [["mass", "Größe"], *map(list, zip(X, Y, strict=True))]


@pytest.fixture
def page():
    return Page(x=[0, 1, 3], y=[1, 0, 2])


@pytest.fixture
def load(page, tmp_path):
    return lambda content, **name: bring(page, tmp_path, content, **name)


def points(page):
    return page.state.x.tolist(), page.state.y.tolist()


FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200"),
    "thousands commas": PLAIN.replace("1200.5", '"1,200.5"'),
    "spaces": PLAIN.replace(",", "   "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "numpy": "# " + PLAIN.replace(",", " "),
    "spaces after commas": PLAIN.replace(",", ", "),
    "markdown": "|mass|Größe|\n" + "".join(f"| {x} | {y} |\n" for x, y in zip(X, Y, strict=True)),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "titles": "Results, spring 2024\nBy: Lab 3\n\n" + PLAIN,
    "notes with a number": "Year,2024\n\n" + PLAIN,
    "sep line": "sep=;\n" + GERMAN,
    "blank rows": "\n" + PLAIN.replace("\n", "\n\n,\n"),
    "real minus": PLAIN.replace("-", "−"),
    "brackets": PLAIN.replace("-3.75", "(3.75)"),
    "a text column": "name,mass,Größe\n" + "".join(f'"A; b\nc",{r}\n' for r in BODY.split()),
    "a column of lists": "mass,Größe,tags\n" + BODY.replace("\n", ",1;2;3\n"),
    "xlsx": workbook(a=ROWS),
    "xlsx, offset": workbook(notes=[["About"]], b=[["Title"], [], *([None, *r] for r in ROWS)]),
    "xlsx, numbers as text": workbook(a=[[str(cell) for cell in row] for row in ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_two_numeric_columns_load_without_a_question(load, form):
    page = load(FORMS[form])
    assert points(page) == (X, Y)
    assert (page.state.x_label, page.state.y_label) == ("mass", "Größe")
    assert page.state.standardize
    assert "left out" not in page.text("source")


def test_without_a_header_the_first_row_is_a_point(load):
    assert points(load(BODY)) == (X, Y)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(*[st.floats(-1e15, 1e15)] * 2), min_size=1, max_size=3),
    st.sampled_from([",.", "\t.", ";,", "\t,", " ."]),
)
def test_every_digit_is_kept(rows, marks):
    separator, decimal = marks
    lines = [separator.join(map(repr, row)).replace(".", decimal) for row in [*rows, (0.5, 0.5)]]
    choice = Choice.likely(Source("f", "\n".join(lines).encode()))
    read = [column.values.tolist()[:-1] for column in choice.columns.values()]
    assert list(zip(*read, strict=True)) == rows


def test_each_row_left_out_is_listed_with_its_number_and_cause(load):
    page = load("x,y\n1,2\n2,\n\n3,<b>\n4,inf\n5,1,5\n6,3 kg\n7,4\n8,1\n9,5\n")
    assert points(page) == ([1, 7, 8, 9], [2, 4, 1, 5])
    assert "5 rows are left out" in page.text("source")
    page.press("source", "See all")
    for told in (
        "Row 3: y is empty",
        "Row 5: y is “<b>”, which is not a number",
        "Row 6: y is inf",
        "Row 7: it has 3 cells",
        "Row 8: y is “3 kg”, which is unlike the rest",
    ):
        assert told in page.text("file-dialog")


def test_a_list_too_long_to_show_can_be_downloaded_whole(load):
    page = load("x,y\n" + "1,2\n3,\n" * 300)
    page.send("file-review")
    page.send("export", form="left-out")
    assert page.shown["export"]["text"].count("y is empty") == 300


@pytest.mark.parametrize(
    ("content", "label"),
    [
        (PLAIN + "Total,1208.25\n", "Total"),
        (
            "id,x,y\n" + "".join(f"a,{r}\n" for r in BODY.split()) + "Grand total:,14,1208\n",
            "Grand",
        ),
        ("id,x,y\nMean,3.5,302\n" + "".join(f"a,{r}\n" for r in BODY.split()), "Mean"),
        (workbook(a=[*([None, *row] for row in ROWS), ["Summe", 14, 1208.25]]), "Summe"),
    ],
    ids=["in x", "beside", "first", "xlsx"],
)
def test_a_row_that_calls_itself_a_total_is_left_out_and_named(load, content, label):
    page = load(content)
    assert points(page) == (X, Y)
    assert f"“{label}" in page.text("source")


@pytest.mark.parametrize(("tick", "count"), [(None, 4), ("on", 5)])
def test_an_unlabelled_sum_is_fitted_only_on_request(load, tick, count):
    page = load(PLAIN + "14,1208.3\n")
    assert "Row 6 looks like totals" in page.text("file-dialog")
    page.send("file-load", **fields(page, totals=tick))
    assert len(page.state.x) == count


def test_a_sum_of_just_two_rows_is_not_fitted_silently_either(load):
    assert "Row 4 looks like totals" in load("x,y\n1.5,7\n4,2\n5.5,9\n").text("file-dialog")


def test_the_first_points_of_a_line_are_not_taken_for_totals(load):
    assert points(load("1,2\n2,4\n3,6\n")) == ([1, 2, 3], [2, 4, 6])


@pytest.mark.parametrize(("answer", "y"), [(".", [1200, 3450]), (",", [1.2, 3.45])])
def test_a_number_with_two_readings_is_asked_about(load, answer, y):
    page = load("x\ty\n1\t1,200\n2\t3,450\n")
    assert "“1,200” in row 2 of y means" in page.text("file-dialog")
    page.send("file-load", **fields(page))
    assert len(page.state.x) == 3
    page.send("file-load", **fields(page, reading_1=answer))
    assert page.state.y.tolist() == y


@pytest.mark.parametrize(
    ("cells", "y"),
    [
        (["1,200", "0,125"], [1.2, 0.125]),
        (["1,200", "2,500,000"], [1200, 2_500_000]),
        (["1.200", "3,5"], [1200, 3.5]),
        (["1,200", "12,34,567"], [1200, 1_234_567]),
        (["$1,200.00", "-$3.50"], [1200, -3.5]),
        (["12 %", "3,5 %"], [12, 3.5]),
    ],
)
def test_the_rest_of_a_column_settles_how_to_read_it(load, cells, y):
    assert load(f"x;y\n1;{cells[0]}\n2;{cells[1]}\n").state.y.tolist() == y


@pytest.mark.parametrize(
    "spell",
    [
        *(lambda d, f=f: d.strftime(f) for f in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y")),
        *(lambda d, f=f: d.strftime(f) for f in ("%d-%b-%Y", "%B %d, %Y", "%Y/%m/%d 12:00 AM")),
        lambda d: d,
    ],
)
def test_dates_become_days(load, spell):
    days = [date(2024, 1, 5), date(2024, 2, 29), date(2024, 3, 1)]
    page = load(workbook(a=[["when", "y"], *([spell(day), 1] for day in days)]))
    assert page.state.x.tolist() == [(day - days[0]).days for day in days]
    assert page.state.x_label == "when (days from 2024-01-05)"


def test_long_spans_become_years_and_short_ones_hours_in_one_zone(load):
    assert load("1990-01-01,1\n2020-07-02,2").state.x == pytest.approx([1990, 2020.5], abs=0.003)
    assert load("2024-01-01T06:30Z,1\n2024-01-01T09:00+01:00,2").state.x.tolist() == [6.5, 8]
    times = [[datetime(2024, 1, 1, hour), 1] for hour in (3, 9)]
    assert load(workbook(a=times)).state.x.tolist() == [3, 9]


@pytest.mark.parametrize(("answer", "days"), [("day", 29), ("month", 1)])
def test_a_date_with_two_readings_is_asked_about(load, answer, days):
    page = load("when,y\n01/02/2024,1\n01/03/2024,2\n")
    page.send("file-load", **fields(page, reading_0=answer))
    assert page.state.x.tolist() == [0, days]


def test_chosen_columns_give_the_weighted_fit_of_several_inputs(load):
    table = np.random.default_rng(0).uniform(1, 2, (12, 5)).round(4)
    lines = [",".join(map(str, row)) for row in table]
    page = load("\n".join(["a,b,c,d,error", *lines, "1,1,1,1,0"]))
    assert "σ must be above 0" in page.text("file-dialog")
    page.send("file-load", **fields(page, x_3="on", y="1"))
    design = np.column_stack([np.ones(12), table[:, [0, 3]]]) / table[:, 4:]
    weights = np.linalg.lstsq(design, table[:, 1] / table[:, 4])[0]
    assert page.result["mle"]["weights"] == pytest.approx(weights)
    assert not page.html("file-dialog")


def test_one_column_cannot_be_both_x_and_y(load):
    page = load("a,b,c\n1,2,3\n4,5,9\n")
    page.send("file-load", **fields(page, y="0"))
    assert "a different column" in page.text("file-dialog")
    page.press("file-dialog", "Cancel")
    assert points(page) == ([0, 1, 3], [1, 0, 2])


def test_a_workbook_with_two_tables_asks_which(load):
    page = load(workbook(first=[[0, 0], [5, 1]], second=ROWS))
    page.send("file-choice", **fields(page, sheet="second"))
    page.send("file-load", **fields(page))
    assert points(page) == (X, Y)


def test_names_in_another_windows_encoding_can_be_put_right(load):
    page = load(("Время,Масса\n" + BODY).encode("cp1251"))
    assert points(page) == (X, Y)
    page.send("file-review")
    page.send("file-load", **fields(page, encoding="cp1251"))
    assert page.state.y_label == "Масса"


def test_a_unit_on_one_cell_of_a_workbook_does_not_pass_as_a_number(load):
    assert points(load(workbook(a=[*ROWS, [8, "5k"]]))) == (X, Y)


def zipped(**parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def with_far_cell(place):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[place] = 1
    book.save(out)
    return out.getvalue()


BAD = {
    "it is empty": lambda: b"",
    "one row of text": lambda: "x,y\n",
    "two columns of numbers": lambda: "name,y\nAda,1\nBo,2\n",
    "not text": lambda: b"\x89PNG\r\n" + bytes(range(20)) * 20,
    "no byte-order mark": lambda: PLAIN.encode("utf-16-le"),
    "old xls": lambda: b"\xd0\xcf\x11\xe0" + bytes(99),
    "damaged": lambda: workbook(a=ROWS)[:900],
    "not an xlsx": lambda: zipped(letter="Dear all"),
    "opened in row 3": lambda: 'x,y,z\n1,2,a\n2,3,"b\n3,5,c\n4,1,d\n',
    "header has 2 cells": lambda: "x,y\n1,5,2,5\n2,5,3,1\n",
    "300,000 rows": lambda: "1,2\n" * 300_000,
    "200,001 rows": lambda: "1,2\n" * 200_001,
    "MB when unpacked": lambda: zipped(sheet=bytes(limits.MOST_BYTES + 1)),
    "1,000,000 rows": lambda: with_far_cell("B1000000"),
    "cells": lambda: with_far_cell("XFD150000"),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_names_its_fault_and_leaves_the_work_untouched(page, load, cause):
    before, past = page.state, page.session.desk.past
    load(BAD[cause]())
    assert cause in page.shown["message"]["text"]
    assert page.state is before
    assert page.session.desk.past == past


def test_the_most_rows_load_and_every_one_is_fitted(load):
    page = load("x,y\n" + "0,1\n1,3\n" * 99_999 + "0,1\n1,100003\n\n")
    page.set(degree=1)
    assert page.result["mle"]["weights"] == pytest.approx([1, 3])


def test_a_file_too_large_is_refused_by_its_size_alone(page):
    page.send("file", name="big.csv", size=50_000_001, path=None)
    assert "50.1 MB, and the lab takes 50 MB" in page.shown["message"]["text"]


def test_loading_is_one_step_to_undo(load):
    page = load(PLAIN)
    page.send("undo")
    assert points(page) == ([0, 1, 3], [1, 0, 2])
    assert not page.html("source")


def test_names_from_a_file_stay_text(load):
    page = load('"<img src=a>",<i>,<u>\n1,2,3\n4,5,<s>\n6,1,1\n', name="<hr>.csv")
    shown = page.html("file-dialog")
    page.send("file-load", **fields(page))
    page.send("table")
    shown += page.html("source") + page.html("table")
    assert not any(tag in shown for tag in ("<img", "<i>", "<u>", "<s>", "<hr>"))
