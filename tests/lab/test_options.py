import re
from pathlib import Path
from random import Random

import pytest

from app.lab import options
from app.lab.options import LISTS, Options
from tests.support.guided import Framed, FramedQuiz

VERSION_1 = (
    "options=1&embed=1&projector=1&theme=dark&only=1&controls=degree,gamma&views=weights,loss"
    "&parts=objective,numbers,quiz,zoom,share,data&points=move"
)


def test_version_1_is_read_and_written_as_it_always_was():
    parts = frozenset({"objective", "numbers", "quiz", "zoom", "share", "data"})
    lists = frozenset({"degree", "gamma"}), frozenset({"weights", "loss"}), parts
    chosen = Options(True, True, "dark", True, *lists, "move")
    assert options.read(VERSION_1) == (chosen, [])
    assert chosen.query() == VERSION_1
    assert Options().query() == ""


def test_any_options_survive_their_query():
    draws = Random(0)
    for _ in range(200):
        lists = {
            n: frozenset(e for e in every if draws.random() < 0.4) for n, every in LISTS.items()
        }
        chosen = Options(draws.random() < 0.5, points=draws.choice(["edit", "fixed"]), **lists)
        assert options.read(chosen.query()) == (chosen, [])


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("points=frozen", "points must be edit or move or fixed, not “frozen”"),
        ("embed=yes", "embed must be 1 or 0, not “yes”"),
        ("controls=degree,lambda", "controls has no “lambda”, only basis, degree, "),
        ("views=<script>", "views has no “<script>”"),
        ("control=degree", "“control” should be “controls”"),
        ("embed=1&amp;points=fixed", "“amp;points” should be “points”"),
        ("options=2&points=fixed", "knows only options=1"),
        ("only=1", "“only” does not apply to this page"),
    ],
)
def test_a_bad_option_is_named_until_it_is_dismissed(query, told):
    page = Framed(query)
    assert told in page.message
    assert len(page.state.x) == 12
    page.send("dismiss")
    assert not page.message


def test_the_good_options_beside_a_bad_one_still_apply():
    page = Framed("controls=degree,lambda&points=fixed")
    assert {"noise", "prior", "moving"} <= page.absent
    assert "basis" not in page.absent


def test_names_that_a_host_adds_are_let_be():
    assert options.read("utm_source=mail&forcedownload=0&v=7&lms=1") == (Options(), [])


def test_the_labs_limits_are_refused_by_the_quiz():
    assert "“views” does not apply" in FramedQuiz(query="views=").shown["message"]["text"]


def test_the_manual_names_every_option_and_value():
    named = set(re.findall(r"[a-z_]+", Path("docs/embedding.md").read_text(encoding="utf-8")))
    assert {*Options._fields, *(name for names in LISTS.values() for name in names)} <= named
