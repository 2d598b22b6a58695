"""An instructor's own lessons: the documented example, and mistakes made in it."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from app.publish.lessons.course import course
from app.publish.lessons.reading import read

EXAMPLE = Path(__file__).parents[2] / "docs/example-lesson"


@pytest.fixture
def edited(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)

    def edit(old, new, name="spring.md"):
        """The lesson's path, and the number of the line that was changed."""
        text = (tmp_path / name).read_text(encoding="utf-8")
        (tmp_path / name).write_text(text.replace(old, new, 1), encoding="utf-8")
        return tmp_path / "spring.md", text[: text.index(old)].count("\n") + 1

    return edit


def test_the_example_joins_the_course_with_its_own_numbers():
    lessons = course(EXAMPLE)
    assert [lesson.slug for lesson in lessons[3:6]] == ["one-weight", "spring", "normal-equations"]
    x, y = np.loadtxt(EXAMPLE / "spring.csv", delimiter=",", skiprows=1).T
    assert f">{x @ y / (x @ x):.3g}</mn>" in lessons[4].sections[0].before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("order: 4.5", "order: soon", "order must be a number"),
        ("part:", "prat:", '"prat" is not one of'),
        ("[slope-by-hand]", "[slopes]", 'no family of questions "slopes"'),
        ("data: spring.csv", "data: sprung.csv", "not a file in the lesson’s folder"),
        ("data: spring.csv", "data: ../../etc/passwd", "not a file in the lesson’s folder"),
        ("sigma: 0.3", "sigma: -1", "sigma must be"),
        ("sigma: 0.3", "sgima: 1", 'no setting called "sgima"'),
        ("points: true", "points: a: b", "not valid YAML"),
        ("points: true", "controls: [colour]", "controls cannot hold 'colour'"),
        ("points: true", "exhibit: zoo", 'no exhibit "zoo"'),
        ("done: mle_w0 > 2.1", "done: mle_w0 > 1", "already true"),
        ("done: mle_w0 > 2.1", "done: mle_w0 > 9", "not true after solve"),
        ("done: mle_w0 > 2.1", "done: slope > 2", 'no number called "slope"'),
        ("done: mle_w0 > 2.1", "done: mle_w0", "must compare two things"),
        ("move: [3, 4, 11]", "move: [30, 4, 11]", "solve lists actions"),
        ("starts: map_w0 > 1.9", "starts: map_w0 > 3", "not true when the step starts"),
        ("to {{mle_w0}}", "to {{__import__('os')}}", ""),
        ("$y = wx$.", r"$y = \foo x$.", r"\foo is not a LaTeX command"),
        (r"\hat w = \argmax", r"\hat{w = \argmax", "braces"),
        ("{.prior}", "{.pink}", "not pink"),
        ("- [ ] fall towards 0", "- [x] fall towards 0", "exactly one option"),
        ("## The maker’s figure", "## One weight", "another step has this title"),
        ('"3.5 ::', '"three ::', "number :: why"),
    ],
)
def test_a_mistake_gets_its_file_line_and_cause(edited, old, new, cause):
    path, line = edited(old, new)
    with pytest.raises(ValueError, match=f"^{re.escape(f'{path}:{line}: ')}.*{re.escape(cause)}"):
        read(path)


def test_a_bad_row_of_data_is_named_and_never_left_out(edited):
    path, _ = edited("3,5.8", "3,n/a", "spring.csv")
    with pytest.raises(ValueError, match=r"spring\.md:14: spring\.csv cannot be used: row 4"):
        read(path)


def test_a_file_as_windows_saves_it_reads_the_same(edited):
    path, _ = edited("", "")
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    path.with_suffix(".csv").write_text(
        (EXAMPLE / "spring.csv").read_text().replace(",", ";").replace(".", ","), newline="\r\n"
    )
    assert read(path) == read(EXAMPLE / "spring.md")


def test_text_stays_text(edited):
    hostile = r"<img src=x> [a](javascript:b) $\text{<script>} \href{javascript:c}{d}$"
    html = read(edited("Hooke’s law says", hostile)[0]).sections[0].before
    assert not re.search("<img|<script|href=", html)
    assert "&lt;img src=x&gt;" in html
