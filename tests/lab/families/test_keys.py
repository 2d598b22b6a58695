"""Every key is found again by another route, and the bank covers what it should."""

import re
from collections import Counter
from pathlib import Path

import pytest

from app.lab.quiz.families import families
from tests.lab.families import routes_features, routes_likelihood, routes_noise, routes_priors  # noqa: F401
from tests.lab.families.reading import ROUTES, asked, key, plain

ROOT = Path(__file__).parents[3]
KINDS = {
    "OneChoice": "one choice",
    "AllThatApply": "all that apply",
    "Numeric": "number",
    "Predict": "predict",
    "Pick": "pick",
    "Sketch": "sketch",
    "Challenge": "challenge",
}
LESSONS = {
    *("conditional", "covariance", "generative", "one-weight", "normal-equations", "projection"),
    *("basis", "many-inputs", "singular", "overfitting", "selection"),
    *("coin", "ridge", "lasso", "posterior", "heavy-tails", "varying-noise", "nonlinear", "shift"),
}
# The family, a pattern in its prompt, and the answer to that poll.
POLLS = [
    ("conjugate-prior", "Bernoulli flips", "Beta"),
    ("conjugate-prior", "their mean", "Gaussian"),
    ("what-is-maximised", "anything.*MAP", "argmax p(θ|D)"),
    ("what-is-maximised", "anything.*MAP", "argmax p(D|θ)p(θ)"),
    ("what-is-maximised", "MLE", "argmax p(D|θ)"),
    ("consistent", "Beta.*all the flips", "Both of them"),
    ("independence", "this: X and Y are independent", "cov(X, Y) = 0"),
    ("independence", "jointly Gaussian", "X and Y are independent"),
    ("linear-in-weights", "Which of these curves", "ŷ = w₀ + w₁x + w₂x²"),
    ("how-many-fits", r"d = (\d) .* n = \1", "One best curve, through every point"),
    ("future-data", "not justify", "Whatever data may come in future"),
]


def kind_of(family):
    return KINDS[type(asked(family, 1)[0].answer).__name__]


@pytest.mark.parametrize("family", families())
def test_another_route_gives_the_same_key(family, full):
    for question in asked(family, 200 if full else 12):
        ROUTES[family](question)


def test_the_bank_covers_every_lesson_with_every_kind():
    bank = families().values()
    assert {each.lesson for each in bank} == LESSONS
    assert len(bank) >= 36
    assert sum(each.mle_versus_map for each in bank) >= 14
    assert min(Counter(map(kind_of, families()))[kind] for kind in KINDS.values()) >= 3
    assert len({(each.concept, each.lesson) for each in bank}) == len(
        {each.concept for each in bank}
    )


def test_those_lessons_are_the_syllabus():
    syllabus = ROOT.parent / "shared" / "SYLLABUS.md"
    if not syllabus.exists():
        pytest.skip("../shared/SYLLABUS.md is absent")
    assert set(re.findall(r"^\| `(.+?)` \|", syllabus.read_text("utf-8"), re.MULTILINE)) == LESSONS


@pytest.mark.parametrize(("family", "pattern", "answer"), POLLS)
def test_every_poll_is_asked(family, pattern, answer):
    matching = (each for each in asked(family, 60) if re.search(pattern, plain(each.prompt)))
    assert any(answer in key(each) for each in matching)


def test_the_manual_lists_every_family_truly():
    text = (ROOT / "docs" / "questions.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.+?)` \| (.+?) \| (.+?) \| (yes|) ?\| .+ \|$", text, re.MULTILINE)
    assert rows == [
        (name, kind_of(name), each.lesson, "yes" * each.mle_versus_map)
        for name, each in families().items()
    ]
