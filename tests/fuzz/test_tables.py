"""A student's file, as text and as a workbook."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import strategies as st

from app.lab.data import importing, limits
from app.lab.desk import Desk
from app.lab.state import State
from tests.fuzz.capped import Caps
from tests.fuzz.inputs import corrupted, mutated, texts
from tests.support.files import workbook

CAPS = Caps(steps=2_000_000, memory=40_000_000)
TABLES = (
    "x,y\n1,2\n2,3.5\n3,-4e2\n",
    'Notes: "a, b"\r\nt;mass;σ\r\ns;kg;kg\r\n1,5;1.200,5;0,1\r\n2,5;(3);0,2\r\nTotal;4;1\r\n',
    "date\tprice\n03/04/2021 1:30 pm\t$3\n2021-05-06T07:08+01:00\t$4.5\n7 Jan 99\t$1,234\n",
    "# a b c\n1 2 3\n4 5 6\n7 8 10\n",
)
WORDS = ("\n", "x", "0000-01-01", "9999-12-31", "1,234", "5%", "kg", "1e15", "1e-300", "Held out")
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def bring(tmp_path):
    """What becomes of a file: the message that refuses it, or nothing."""

    def received(path):
        desk = importing.receive(Desk(State()), "f", path.stat().st_size, str(path))
        if choice := desk.ongoing.get(importing.DIALOG):
            assert "<script" not in importing.dialog(choice)
        elif desk.message:
            raise ValueError(desk.message)
        else:
            assert len(desk.state.x)
            assert np.isfinite([desk.state.x, desk.state.y]).all()

    def bring(content, caps=CAPS):
        (path := tmp_path / "f").write_bytes(content)
        refusal = caps.run(received, path)
        return refusal.cause if refusal else ""

    # Imports are no part of a file's cost.
    for content in (TABLES[1].encode(), BOOK):
        assert not bring(content, Caps(10**9, 10**9))
    return bring


BOOK = workbook(Data=[["x", "y"], [1, 2.5], [2, "n/a"], [3, 4], [4, 7]])
with zipfile.ZipFile(io.BytesIO(BOOK)) as opened:
    PARTS = {name: opened.read(name).decode() for name in opened.namelist()}


def repacked(changed):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (PARTS | changed).items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def test_text_becomes_points_or_is_refused(for_all, bring):
    encodings = st.sampled_from(["utf-8", "utf-8", "utf-16", "utf-16-le", "cp1252"])
    encoded = st.builds(str.encode, texts(TABLES, WORDS), encodings, st.just("replace"))

    @for_all(150, encoded | encoded.filter(bool).flatmap(lambda each: corrupted([each])))
    def _(content):
        bring(content)


def test_a_workbook_becomes_points_or_is_refused(for_all, bring):
    words = ("A0", "XFD1", "A1048576", "A99999999999", "ZZZZZZZ1", "s", "b", "d", "e", "4294967295")
    names = st.sampled_from([SHEET, SHEET, SHEET, *(name for name in PARTS if "xl/" in name)])
    inside = names.flatmap(lambda n: mutated([PARTS[n]], words).map(lambda t: repacked({n: t})))

    @for_all(100, inside | corrupted([repacked({})]))
    def _(content):
        bring(content)


POINTS = "x,y\n1,2\n2,3\n3,5\n"
WORST_TEXTS = {
    "blank lines at the end": (POINTS + "\n" * 2_000_000, ""),
    "lines of two kinds": (POINTS + "\r" * 2_000_000 + "4,5", "rows"),
    "lines after PK": ("PK" + "\n" * 2_000_000 + POINTS, "rows"),
    "one wide row among many": ("1;2\n" * 10_000 + ";" * 1990 + "\n1;3", ""),
    "decimal marks without end": ("1 2\n3 4\n5 " + "1.2x" * 500_000 + "\n6 7", ""),
    "a run of digits": ("1 2\n3 4\n5 " + "9" * 10**6 + "\n6 1e" + "9" * 10**6, ""),
    "a run of dashes": ("1 2\n3 4\n5 " + "-" * 10**6 + "a", ""),
    "an open quotation": (POINTS + '"' + "a" * 10**6, "quotation"),
    "only separators": ("," * 10**6, "columns"),
}


@pytest.mark.parametrize("name", WORST_TEXTS)
def test_the_worst_texts(bring, name):
    text, cause = WORST_TEXTS[name]
    told = bring(text.encode())
    assert cause in told if cause else not told


def test_cells_parted_by_spaces_count_towards_the_limit(bring, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 1000)
    assert not bring(b"1      2\n" * 400)
    assert "cells" in bring(b"1 2 3\n" * 400)


def sheet(rows):
    head, _, rest = PARTS[SHEET].partition("<sheetData>")
    return {SHEET: f"{head}<sheetData>{rows}{rest}"}


LONG_STRING = '<sst xmlns="x"><si><t>' + "a" * 30_000 + "</t></si></sst>"
WORST_BOOKS = {
    "a far cell first": (sheet('<row r="1"><c r="XFD1048576"><v>1</v></c></row>'), "rows"),
    "a far row first": (sheet('<row r="999999"><c><v>1</v></c></row>'), "rows"),
    "its place given last": (sheet('<row><c t="n" r = "xfd9000"><v>1</v></c></row>'), "cells"),
    "a column past the last": (sheet('<row><c r="ZZZZZZ1"><v>1</v></c></row>'), "cells"),
    "no places given": (
        sheet(
            f"<row>{'<c/>' * 9000}<c><v>1</v></c></row>{'<row/>' * 9000}<row><c><v>1</v></c></row>"
        ),
        "cells",
    ),
    "a long row number": (sheet(f'<row r="{"9" * 5000}"><c><v>1</v></c></row>'), "rows"),
    "one string many times": (
        sheet('<row><c t="s"><v>0</v></c></row>' * 5000) | {"xl/sharedStrings.xml": LONG_STRING},
        "MB",
    ),
    "tags never closed": (sheet('<c r="AA1" ' * 200_000), "not loaded"),
    "a zip bomb": ({"xl/padding": " " * (limits.MOST_BYTES + 1)}, "MB when unpacked"),
}


@pytest.mark.parametrize("name", WORST_BOOKS)
def test_the_worst_workbooks_are_refused_before_the_library_makes_room(bring, name):
    parts, cause = WORST_BOOKS[name]
    assert cause in bring(repacked(parts))
