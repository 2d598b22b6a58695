"""An instructor's lesson file."""

import re
import shutil
from pathlib import Path

import pytest
from hypothesis import strategies as st

from app.publish.lessons.reading import LAB_BLOCK, LARGEST, Lesson, read
from tests.fuzz.capped import Caps, Refusal
from tests.fuzz.inputs import texts

CAPS = Caps(steps=3_000_000, memory=40_000_000)
EXAMPLE = Path(__file__).parents[2] / "docs/example-lesson"
SPRING = (EXAMPLE / "spring.md").read_text(encoding="utf-8")
FRONT = "---\ntitle: T\n---\n## One\n\n"
YAML = (
    *("!!int ''", "!!bool x", "!!timestamp x", "!!binary eA==", "!!set {a}", "&a [*a]", "{<<: 1}"),
    *("2024-13-01", ".nan", "-.inf", "1:2:3", "1.2.3e5", "0x" + "f" * 5000, "9" * 400, "z" * 5000),
    *('"\\0"', '"\\ud800"', "[[]]", "{1: 2}", "{[a]: b}", "[{}]", "[{a: 1, b: 2}]", "~", "wave"),
    *("{add: [1]}", "{add: [.inf, .nan]}", "{move: [0, a, b]}", "{set: 1}", "{set: {degree: 1e3}}"),
    *("{add: [1, " + "9" * 400 + "]}", "{press: [plot, 1, 1]}", "{stretch: [0, -1]}", "{x: [1]}"),
    *("coin", "[heights, a]", "x_99 > 1", "noise < a", "{degree: [1, 2]}", "{sigma: 1.2.3e5}"),
)
WORDS = (
    "```",
    "$$",
    "{{",
    "}}",
    "\\frac",
    "\\text{\ue005}",
    "## ",
    "> ",
    "- [x] ",
    "::",
    "![",
    *YAML,
)


@pytest.fixture
def outcome(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "spring.md"
    # Imports are no part of a file's cost.
    read(path)

    def outcome(text):
        path.write_text(text, encoding="utf-8")
        found = CAPS.run(read, path)
        if isinstance(found, Refusal):
            assert re.match(rf"{re.escape(str(path))}:\d+: \S", found.cause)
            found.cause.encode()
        else:
            assert "<script" not in "".join(s.before + s.task + s.after for s in found.sections)
        return found

    return outcome


def test_a_mutated_lesson_is_read_or_refused_at_a_line(for_all, outcome):
    @for_all(15, texts([SPRING], WORDS))
    def _(text):
        outcome(text)


def test_any_value_in_any_field_is_read_or_refused_at_a_line(for_all, outcome):
    values = st.sampled_from(YAML)
    question = {
        "ask": "a",
        "solution": "b",
        "number": "1",
        "within": "1",
        "wrong": "2",
        "hints": "c",
    }
    front = ("part", "order", "questions", "symbols")
    blocks = st.one_of(
        st.builds(lambda k, v: f"{FRONT}```lab\n{k}: {v}\n```", st.sampled_from(LAB_BLOCK), values),
        st.builds(lambda v: f"{FRONT}```lab\ndata: few\nsolve: {v}\n```", values),
        st.builds(lambda k, v: FRONT.replace("T", f"T\n{k}: {v}"), st.sampled_from(front), values),
        st.builds(
            lambda k, v: (
                f"{FRONT}```question\n"
                + "".join(f"{name}: {text}\n" for name, text in (question | {k: v}).items())
            ),
            st.sampled_from(list(question)),
            values,
        ),
    )

    @for_all(100, blocks)
    def _(text):
        outcome(text)


def lab(block):
    return f"{FRONT}```lab\n{block}\n```\n"


ALIASES = "".join(f"\n  a{k + 1}: &a{k + 1} [{f'*a{k}, ' * 9}]" for k in range(20))
WORST = {
    "oversized": (FRONT + "a" * LARGEST, "at most"),
    "aliases of aliases": (lab("set:\n  a0: &a0 [1]" + ALIASES), "needs quotes"),
    "nested lists": (lab("set: " + "[\n" * 50_000), "nested"),
    "a number in base 60": (lab("set: {sigma: " + "1:" * 3000 + "1}"), "YAML"),
    "nested quotations": (FRONT + ">" * 5000 + " a", "needs done"),
    "nested braces": (FRONT + "$" + "{" * 5000 + "x" + "}" * 5000 + "$", "cannot be read"),
    "nested fractions": (FRONT + "$" + "\\frac{1}{" * 300 + "x" + "}" * 300 + "$", "formula"),
    "macros of macros": (FRONT + r"$\newcommand{\a}{\a\a}\a$", "formula"),
    "a live number never closed": (FRONT + "{{" + " " * 100_000 + "a", None),
    "a tower of powers": (FRONT + "{{9^9^9^9^9}}", None),
    "a marker of our own": (FRONT + "$\\text{\ue005}$", "character"),
    "endless live numbers": (
        FRONT + " ".join(f"${{{{{k}}}}}$" for k in range(300)),
        "live numbers",
    ),
    "endless steps": (FRONT + "".join(f"## {k}\n" for k in range(1000)), "steps"),
    "endless actions": (lab("data: few\nsolve: [" + "{}, " * 300 + "]"), "actions"),
}


@pytest.mark.parametrize("name", WORST)
def test_the_worst_lessons(outcome, name):
    text, cause = WORST[name]
    found = outcome(text)
    assert cause in found.cause if cause else isinstance(found, Lesson)


def test_a_heading_inside_a_task_starts_no_step(outcome):
    quoted = outcome(SPRING.replace("\n> ", "\n> ## Now\n> ", 1))
    assert len(quoted.sections) == len(outcome(SPRING).sections)
