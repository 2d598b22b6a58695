"""Links to the lab and to a round, and files of progress."""

import json

import pytest
from hypothesis import strategies as st

from app.lab import link
from app.lab.examples import EXAMPLES
from app.lab.quiz import progress, rounds
from app.lab.state import CONTROLS, State
from tests.fuzz.capped import Caps, Refusal
from tests.fuzz.inputs import AWKWARD, JSON, mutated, texts
from tests.support.quiz import Tab, round_of

CAPS = Caps(steps=500_000, memory=20_000_000)
COLUMNS = {"x": [1, 2], "y": [3, 5], "other_inputs": [[1, 0]], "errors": [1, 2], "held_out": [0, 1]}
LINKS = [
    *(link.write(State().changed(each)) for each in (COLUMNS, EXAMPLES["few"].changes())),
    "v=1&points=2-" + "0" * 32 + "&degree=3&x_label=%CF%83%26&sigma=null&end",
]
ROUND = round_of("Numeric", "AllThatApply", "Sketch", "Dials")


def test_a_lab_link_opens_a_state_that_has_a_link_or_is_refused(for_all):
    pairs = st.builds("{}={}".format, st.sampled_from(list(CONTROLS)), st.sampled_from(AWKWARD))
    whole = st.lists(pairs, min_size=1, max_size=2).map(lambda each: f"v=1&{'&'.join(each)}&end")

    @for_all(300, texts(LINKS, list(CONTROLS)) | whole)
    def _(fragment):
        state = CAPS.run(link.read, fragment)
        assert isinstance(state, Refusal) or not link.read(link.write(state)).differences(state)


def test_a_value_of_any_type_is_taken_or_refused_by_name(for_all):
    @for_all(200, st.sampled_from(list(CONTROLS)), JSON)
    def _(name, value):
        state = CAPS.run(State().changed, {name: value})
        if isinstance(state, Refusal):
            assert name in state.cause
        else:
            assert not link.read(link.write(state)).differences(state)


def test_whatever_storage_holds_is_not_taken_for_a_links_points(for_all):
    @for_all(40, st.dictionaries(st.sampled_from(link.COLUMNS), JSON))
    def _(stored):
        assert CAPS.run(link.read, LINKS[-1], stored) == Refusal(
            "its points are not in this browser"
        )


@pytest.mark.parametrize(
    ("middle", "cause"),
    [
        ("degree=" + "9" * 99_000, "degree must be"),
        ("sigma=1e" + "9" * 99_000, "sigma must be"),
        ("other_inputs=" + ";" * 40_000, "other_inputs must be"),
        ("x_label=" + "%" * 99_000, "x_label must be"),
        ("points=1-" * 11_000, "no setting"),
        ("z" * 99_000, "no setting"),
        ("&" * 99_000, "no setting"),
        ("x=" + "1," * 10**6, "longer than"),
    ],
    ids=lambda value: value[:12],
)
def test_the_worst_lab_links_are_refused(middle, cause):
    assert cause in CAPS.run(link.read, f"v=1&{middle}&end").cause


def test_a_quiz_link_opens_its_round_or_says_why_not(for_all):
    @for_all(150, texts([ROUND.link(), ROUND.link("2"), ROUND.link("key")], ["99", "key", "at"]))
    def _(fragment):
        found = CAPS.run(rounds.read, fragment)
        if isinstance(found, Refusal):
            assert not fragment or found.cause in Tab(fragment, {}).shown["message"]["text"]
        else:
            assert rounds.read(found[0].link(found[1])) == found
            assert Tab(fragment, {}).sitting.round == found[0]


def test_a_quiz_link_cut_anywhere_is_refused():
    whole = ROUND.link("2")
    for length in range(1, len(whole)):
        with pytest.raises(ValueError, match="cut short" if length > 9 else "not a link|cut"):
            rounds.read(whole[:length])


@pytest.mark.parametrize(
    "fragment",
    [
        ROUND.link().replace("seed=7", "seed=seven"),
        ROUND.link().replace("seed=7", "seed=" + "9" * 10**6),
        ROUND.link().replace("bank=", "bank=-"),
        ROUND.link("1.5"),
        ROUND._replace(families=("a",) * 10**6).link(),
    ],
    ids=range(5),
)
def test_a_quiz_link_that_is_oversized_or_of_the_wrong_types_is_refused(fragment):
    assert isinstance(CAPS.run(rounds.read, fragment), Refusal)


@pytest.fixture(scope="module")
def exported():
    return Tab(ROUND.link(), {}).play(True, False, True, False).sitting.progress.exported()


def test_a_file_of_progress_is_refused_whole_or_breaks_no_screen(for_all, exported):
    file = json.loads(exported)

    def with_field(key, name, value):
        answers = file["answers"] | {key: file["answers"][key] | {name: value}}
        return json.dumps(file | {"answers": answers})

    keys, names = st.sampled_from(list(file["answers"])), st.sampled_from(progress.Record._fields)
    responses = mutated([each["response"] for each in file["answers"].values()])
    altered = st.builds(with_field, keys, names, JSON)

    @for_all(
        80,
        texts([exported]) | altered | st.builds(with_field, keys, st.just("response"), responses),
    )
    def _(text):
        found, tab = CAPS.run(progress.imported, text), Tab(storage={})
        tab.send("quiz-import", text=text)
        if isinstance(found, Refusal):
            assert found.cause in tab.shown["message"]["text"]
            assert not tab.storage
            return
        assert set(tab.storage) == set(found)
        for at in range(len(ROUND.families) + 1):
            tab.send("open", fragment=ROUND.link(str(at)))
            assert tab.html("question") or tab.html("report")


@pytest.mark.parametrize(
    "text",
    ["[" * 10**6, '{"a":' * 10**5, "9" * 10**6, '"' + "\\" * 10**6, " " * (10**7 + 1)],
    ids=lambda text: text[:5],
)
def test_the_worst_files_of_progress_are_refused(text):
    assert "file" in CAPS.run(progress.imported, text).cause
