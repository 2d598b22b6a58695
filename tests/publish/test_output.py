import json

import pytest

from app.publish.output import RECORD, write


def test_a_build_removes_its_own_stale_files_and_no_others(tmp_path):
    write({"index.html": b"1", "old/a.js": b"a", "edited.js": b"b"}, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "edited.js").write_text("mine now")
    write({"index.html": b"2"}, tmp_path)
    assert {p.name for p in tmp_path.iterdir()} == {"index.html", "notes.txt", "edited.js", RECORD}
    assert (tmp_path / "index.html").read_text() == "2"


def test_a_build_refuses_to_overwrite_a_file_that_it_did_not_write(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(ValueError, match=r"index\.html was not written by a build"):
        write({"a.js": b"", "index.html": b"lab"}, tmp_path)
    assert [p.read_text() for p in tmp_path.iterdir()] == ["my home page"]


def test_a_record_cannot_point_outside_the_site(tmp_path):
    out = tmp_path / "site"
    write({"a": b"same"}, out)
    (tmp_path / "outside").write_bytes(b"same")
    (out / RECORD).write_text(
        json.dumps({"../outside": json.loads((out / RECORD).read_text())["a"]})
    )
    write({}, out)
    assert (tmp_path / "outside").exists()
