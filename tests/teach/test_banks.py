"""The exports, read back by others' parsers and marked beside our own marking."""

import base64
import io
import re
import zipfile
from dataclasses import replace
from html import unescape
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from latex2mathml.converter import convert
from lxml import etree, html
from moodle_xml_parser.parser import parse_bytes

import app
from app.lab import svg
from app.lab.axes import Axis
from app.lab.picture import Label, Line, Picture
from app.lab.quiz import bank as banking
from app.lab.quiz import forms, marking, rounds
from app.lab.quiz.bank import bank
from app.lab.quiz.question import (
    AllThatApply,
    Family,
    Misconception,
    Numeric,
    OneChoice,
    Option,
    Pick,
    Question,
    Slip,
)
from app.lab.teach import banks
from app.lab.teach.banks import figures, moodle, qti
from app.lab.teach.banks.tex import with_tex
from app.lab.teach.banks.variants import different, group

SEED = 2027
# From question_bank::ensure_fraction_options_initialised; an import stops at any other.
MOODLE_GRADES = [0, 1 / 20, *(1 / q for q in range(1, 11))]
# What we use of the allow-lists in Canvas's canvas_sanitize.rb.
TAGS = {"div", "p", "b", "i", "small", "sup", "sub", "ul", "li", "table", "tr", "td", "th", "img"}
TAGS |= {"span"}
MATHML = {
    "math",
    "mrow",
    "mi",
    "mn",
    "mo",
    "mfrac",
    "msub",
    "msup",
    "munder",
    "mtable",
    "mtr",
    "mtd",
}
ATTRIBUTES = {
    "style",
    "scope",
    "src",
    "alt",
    "displaystyle",
    "stretchy",
    "lspace",
    "rspace",
    "largeop",
}
STYLES = {"color", "padding", "margin", "text-align", "border-bottom", "border-collapse"}
STYLES |= {"max-width", "height"}


@pytest.fixture(scope="module")
def count(full):
    return 15 if full else 2


@pytest.fixture(scope="module")
def asked(count):
    """The questions of the export, in its order."""
    families = [bank()[name] for name in banks.exportable(bank())]
    return [q for family in families for q in different(family, count, SEED).values()]


@pytest.fixture(scope="module")
def groups(count):
    return [group(bank()[n], at, count, SEED) for at, n in enumerate(banks.exportable(bank()), 1)]


@pytest.fixture(scope="module")
def moodle_file(groups):
    return moodle.write("Quiz", groups)


@pytest.fixture(scope="module")
def package(groups):
    return unzipped(qti.write("Quiz", groups))


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def quiz_in(package):
    manifest = etree.fromstring(package["imsmanifest.xml"])
    path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    namespace = b' xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"'
    assert namespace in package[path]
    return etree.fromstring(package[path].replace(namespace, b""))


def words(markup):
    return "".join(html.fromstring(f"<div>{markup}</div>").text_content().split())


def marked_right(question, typed):
    try:
        return marking.mark(question, repr(typed)).right
    except ValueError:
        return False


def probes(answer):
    """Numbers on each side of each edge of the key."""
    reach = answer.tolerance(answer.value) or 0.001
    return [answer.value + reach * k for k in (-1.001, -0.999, 0, 0.999, 1.001)]


def test_moodle_gives_full_marks_for_just_the_choices_that_we_do(asked, moodle_file):
    choices = [q for q in asked if not isinstance(q.answer, Numeric)]
    for question, read in zip(choices, parse_bytes(moodle_file)["multichoice"], strict=True):
        several, places = isinstance(question.answer, AllThatApply), range(len(read.options))
        assert read.single != several
        assert read.shuffle_answers != isinstance(question.answer, Pick)
        grades = [option.score_fraction / 100 for option in read.options]
        assert all(min(abs(abs(g) - allowed) for allowed in MOODLE_GRADES) < 1e-6 for g in grades)
        for size in range(1, len(places) + 1 if several else 2):
            for chosen in combinations(places, size):
                ours = marking.mark(question, ",".join(map(str, chosen)))
                assert (sum(grades[at] for at in chosen) > 0.999999) == ours.right
        if several:
            assert sum(grades) < 1e-6 or min(grades) > 0
        for option, text, own in zip(
            read.options, forms.option_texts(question), question.answer.options, strict=True
        ):
            assert words(option.answer) == words(unescape(with_tex(text)))
            if option.score_fraction <= 0:
                assert words(own.misconception.name) in words(option.feedback)


def test_moodle_marks_numbers_as_we_do_and_knows_each_slip(asked, moodle_file):
    numbers = [q for q in asked if isinstance(q.answer, Numeric)]
    nodes = etree.fromstring(moodle_file).findall("question[@type='numerical']")
    for question, node in zip(numbers, nodes, strict=True):

        def first_match(typed, node=node):
            for answer in node.findall("answer"):
                if abs(typed - float(answer.findtext("text"))) <= (
                    float(answer.findtext("tolerance")) + 1e-9
                ):
                    return answer.get("fraction") == "100", answer.findtext("feedback/text")
            return False, ""

        for typed in probes(question.answer):
            assert first_match(typed)[0] == marked_right(question, typed)
        for value, _ in question.answer.slips:
            if not question.answer.whole or value == round(value):
                for why in marking.mark(question, repr(float(value))).misconceptions:
                    assert words(why.name) in words(first_match(value)[1])


def test_a_reader_of_canvas_quizzes_finds_our_keys(asked, package, tmp_path):
    reader = pytest.importorskip("qti2txt.qti2txt", reason="it needs Python 3.13")
    (manifest := tmp_path / "imsmanifest.xml").write_bytes(package["imsmanifest.xml"])
    ((questions, settings),) = reader.FileProcessor.get_resource_hrefs(manifest)
    quiz = quiz_in(package)
    assert questions in package
    assert etree.fromstring(package[settings]).get("identifier") == quiz[0].get("ident")
    # It would draw one item of each group, and take a number's first rule for its key.
    etree.strip_elements(quiz, "selection_ordering")
    for rule in quiz.xpath("//respcondition[conditionvar/other]"):
        rule.getparent().remove(rule)
    details = reader.XMLCanvasParser(io.BytesIO(etree.tostring(quiz))).extract_question_details()
    for question, read, item in zip(asked, details, quiz.iter("item"), strict=True):
        assert read["feedback_general"]
        if isinstance(answer := question.answer, Numeric):
            # Canvas gives full marks for every rule that names a number.
            assert len(item.findall(".//respcondition")) == 1
            (key,) = read["correct_answers"]
            low, high = key.get("range", [key["exact"]] * 2)
            assert key["margin"] == pytest.approx(answer.tolerance(answer.value))
            for typed in probes(answer):
                assert (low <= typed <= high) == marked_right(question, typed)
        else:
            labels = [choice["ident"] for choice in read["choices"]]
            chosen = ",".join(str(labels.index(label)) for label in read["correct_choices"])
            assert marking.mark(question, chosen).right
            assert ("answers" in read["question_type"]) == isinstance(answer, AllThatApply)


def test_canvas_gets_feedback_for_each_wrong_answer(asked, package):
    for question, item in zip(asked, quiz_in(package).iter("item"), strict=True):
        told = {
            each.get("ident"): each.findtext(".//mattext") for each in item.iter("itemfeedback")
        }
        assert set(item.xpath(".//displayfeedback/@linkrefid")) == set(told)
        assert words(question.solution) in words(told["general_fb"])
        assert words(question.prompt) in words(item.findtext("presentation/material/mattext"))
        if isinstance(question.answer, Numeric):
            for value, why in dict(reversed(question.answer.slips)).items():
                if not marked_right(question, float(value)):
                    assert words(why.feedback) in words(told["general_incorrect_fb"])
            continue
        for label, own in zip(item.iter("response_label"), question.answer.options, strict=True):
            shown = f".//respcondition[conditionvar/varequal={label.get('ident')}]/displayfeedback"
            said = "".join(told[each.get("linkrefid")] for each in item.xpath(shown))
            wrong = own.misconception and not getattr(own, "true", False)
            assert words(own.misconception.feedback) in words(said) if wrong else not said


def test_a_student_is_drawn_one_variant_of_each_family(moodle_file, package, count):
    families = banks.exportable(bank())
    sections = quiz_in(package).findall(".//section/section")
    assert [s.findtext(".//selection_number") for s in sections] == ["1"] * len(families)
    assert {len(s.findall("item")) for s in sections} == {count}
    nodes = list(etree.fromstring(moodle_file))
    paths = [node.findtext("category/text") for node in nodes[:: count + 1]]
    assert [re.search(r"\(([\w-]+)\)$", path)[1] for path in paths] == families
    assert {len(path.replace("//", "").split("/")) for path in paths} == {4}
    names = quiz_in(package).xpath("//item/@ident | //section/@ident")
    assert len(set(names)) == len(names)


def passages(moodle_file, package):
    for field in etree.fromstring(moodle_file).iterfind(".//*[@format='html']"):
        held = {f"@@PLUGINFILE@@/{f.get('name')}": f.text for f in field.findall("file")}
        yield field.findtext("text"), {k: base64.b64decode(v) for k, v in held.items()}, TAGS
    listed = etree.fromstring(package["imsmanifest.xml"]).iter("{*}file")
    held = {f"$IMS-CC-FILEBASE$/{f.get('href')}": package[f.get("href")] for f in listed}
    for text in quiz_in(package).iter("mattext"):
        yield text.text, held, TAGS | MATHML


def test_the_html_holds_only_what_the_sanitisers_keep_and_finds_its_figures(moodle_file, package):
    images = 0
    for markup, files, tags in passages(moodle_file, package):
        for node in html.fromstring(f"<div>{markup}</div>").iter():
            assert node.tag in tags
            assert set(node.attrib) <= ATTRIBUTES
            assert set(re.findall(r"([\w-]+):", node.get("style", ""))) <= STYLES
            if node.tag == "img":
                drawing = files[unquote(node.get("src"))]
                assert etree.fromstring(drawing).findtext("{*}title") == node.get("alt") != ""
                assert b"var(--" not in drawing
                images += 1
    assert images > 100


def test_nothing_that_a_student_sees_first_depends_on_the_key(groups, asked):
    items = [item for each in groups for item in each.items]
    for question, item in zip(asked, items, strict=True):
        assert re.fullmatch(r"Question \d\d, variant \d\d", item.title)
        if not isinstance(question.answer, Pick):
            continue
        options = question.answer.options
        whys = [each.misconception for each in options]
        rotated = zip(options, [*whys[1:], whys[0]], strict=True)
        other = Pick([each._replace(misconception=why) for each, why in rotated])
        changed = banks.variants.item(replace(question, answer=other), item.title, item.id)
        assert changed.prompt == item.prompt
        assert changed.solution.figure.svg != item.solution.figure.svg
        assert re.fullmatch(r"g[0-9a-f]{20}\.svg", item.prompt.figure.name)


def test_moodle_finds_no_emoticon_in_the_text(moodle_file):
    text = " ".join(node.text or "" for node in etree.fromstring(moodle_file).iter("text"))
    assert "SD(y)" in words(text)
    assert not re.search(r"\([hny ]\)|[:;8B]-[)(.\[]", text)


def test_no_class_link_reaches_an_exported_question():
    assert min(different(bank()["hessian"], 1, 0)) > rounds.SEEDS * 100


def test_variants_that_differ_only_in_order_are_one():
    def make(draws):
        wrong = Misconception("", "")
        options = [Option("a"), Option("b", wrong), Option("c", wrong)]
        return Question(f"{draws.randint(1, 3)}?", OneChoice(options), "")

    found = different(Family("three", "", "", False, make), 10, 0)
    assert sorted(question.prompt for question in found.values()) == ["1?", "2?", "3?"]


def shape(node):
    """A formula's fractions, scripts and tables with their text, whatever groups them."""
    name = etree.QName(node).localname
    parts = [shape(child) for child in node]
    if name in ("munder", "msub", "msup", "mfrac", "mtable", "mtr"):
        return f"{name.replace('munder', 'msub')}[{';'.join(parts)}]"
    return (node.text or "").replace("-", "−") + "".join(parts)


def test_tex_read_back_by_another_converter_is_the_same_formula(package):
    texts = "".join(text.text for text in quiz_in(package).iter("mattext"))
    formulas = set(re.findall("<math.*?</math>", texts))
    assert len(formulas) > 100
    for formula in formulas:
        back = convert(unescape(with_tex(formula))[2:-2])
        assert shape(etree.fromstring(back)) == shape(etree.fromstring(formula))


def test_figures_keep_the_sites_colours():
    css = (Path(app.__file__).parent / "web/css/theme.css").read_text(encoding="utf-8")
    light = dict(re.findall(r"--(\w+): (#\w+)", re.search(r":root \{(.*?)\}", css, re.S)[1]))
    assert figures.COLOURS.items() <= light.items()


def test_a_thinned_curve_stays_within_a_fifth_of_a_pixel():
    x = np.linspace(0, 1, 400)
    picture = Picture(Axis(0, 1, ""), Axis(-1, 1, ""), [Line(x, 0.2 * np.sin(5 * x), "mle")])
    whole = svg.document(picture, figures.SIZE, figures.COLOURS, "")
    before, after = (
        np.array(re.findall(r"[\d.]+", re.search(' d="(.*?)"', text)[1]), float).reshape(-1, 2)
        for text in (whole, figures.figure(picture, "").svg.decode())
    )
    assert len(after) < len(before) / 5
    assert np.abs(np.interp(before[:, 0], *after.T) - before[:, 1]).max() < 0.2


def test_text_stays_text(monkeypatch):
    hostile = "<script>a/b</script> \"'&amp; ]]>"
    picture = Picture(Axis(0, 1, hostile), Axis(0, 1, ""), [Label(0.5, 0.5, hostile)], hostile)
    answer = Numeric(1, [Slip(2.0, Misconception(hostile, "No."))])
    family = Family("odd", hostile, "", False, lambda _: Question("?", answer, "", (), picture))
    monkeypatch.setitem(banking.bank(), "odd", family)
    xml, zipped = (banks.export(form, ["odd"], 1, 0)[1] for form in ("moodle", "qti"))
    found = 0
    for markup, files, _ in passages(xml, unzipped(zipped)):
        page = html.fromstring(f"<div>{markup}</div>")
        assert not page.findall(".//script")
        found += hostile in page.text_content()
        for image in page.iter("img"):
            assert image.get("alt") == hostile
            assert (
                list(etree.fromstring(files[unquote(image.get("src"))]).itertext()).count(hostile)
                == 3
            )
    assert found == 2
    assert hostile in quiz_in(unzipped(zipped)).find(".//section/section").get("title")
    category = etree.fromstring(xml).findtext(".//category/text")
    assert "<" not in category
    assert hostile in unescape(category.replace("//", "/"))


@pytest.mark.parametrize("form", banks.FORMS)
def test_the_seed_alone_decides_the_file(form):
    one, again, other = (banks.export(form, ["ridge-slope"], 3, seed) for seed in (1, 1, 2))
    assert one == again
    assert one[1].replace(b"Lab 1", b"Lab 2") != other[1]


def test_questions_that_are_drawn_are_left_out():
    assert banks.exportable(["sketch-map", "hessian", "tune-gamma", "hessian"]) == ["hessian"]


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"form": "gift"}, "moodle or qti"),
        ({"variants": 0}, "variants must be a whole number from 1 to 50"),
        ({"variants": 51}, "from 1 to 50"),
        ({"variants": 2.5}, "whole number"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 10**9}, "seed must be"),
        ({"families": ["hesian"]}, "no question called “hesian”"),
        ({"families": ["sketch-map"]}, "choosing or typing"),
        ({"families": []}, "at least one"),
    ],
)
def test_a_bad_request_names_its_cause(changed, cause):
    with pytest.raises(ValueError, match=cause):
        banks.export(**{"form": "qti", "families": ["hessian"], "variants": 1, "seed": 0} | changed)
