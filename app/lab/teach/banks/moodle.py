"""Moodle XML: a category for each family, with its figures inside the file."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from xml.etree.ElementTree import Element

from app.lab.teach.banks.elements import document, element
from app.lab.teach.banks.items import Choices, Item, Number, Passage, with_image
from app.lab.teach.banks.tex import with_tex
from app.lab.teach.banks.variants import Group


def write(title: str, groups: Sequence[Group]) -> bytes:
    questions = []
    for group in groups:
        questions += [_category(title, group.title), *map(_question, group.items)]
    return document(element("quiz", questions))


def _category(*names: str) -> Element:
    # Moodle reads a name as HTML, and a lone slash as the start of another.
    path = "/".join(escape(name, quote=False).replace("/", "//") for name in names)
    named = element("category", [element("text", f"$course$/top/{path}")])
    return element("question", [named], type="category")


def _html(passage: Passage) -> list[Element]:
    # Moodle's emoticon filter would turn SD(y) into a thumbs-up.
    html = re.sub(r"\(([hny])\)", r"(<span>\1</span>)", passage.html)
    parts = [element("text", with_tex(with_image(passage._replace(html=html), "@@PLUGINFILE@@")))]
    if figure := passage.figure:
        content = b64encode(figure.svg).decode()
        parts.append(element("file", content, name=figure.name, path="/", encoding="base64"))
    return parts


def _field(tag: str, passage: Passage) -> Element:
    return element(tag, _html(passage), format="html")


def _question(item: Item) -> Element:
    answer = item.answer
    parts = [
        element("name", [element("text", item.title)]),
        _field("questiontext", item.prompt),
        _field("generalfeedback", item.solution),
        element("defaultgrade", "1"),
        *(_numbers(answer) if isinstance(answer, Number) else _choices(answer)),
        *(_field("hint", Passage(hint)) for hint in item.hints),
    ]
    kind = "numerical" if isinstance(answer, Number) else "multichoice"
    return element("question", parts, type=kind)


def _numbers(answer: Number) -> Iterator[Element]:
    # The first that matches counts, so no slip can take marks from a right answer.
    for span in (answer.key, *answer.slips):
        parts = [
            element("text", f"{span.value:f}"),
            _field("feedback", Passage(span.feedback)),
            element("tolerance", f"{span.tolerance:f}"),
        ]
        yield element("answer", parts, fraction="100" if span is answer.key else "0")


def _choices(answer: Choices) -> Iterator[Element]:
    yield element("single", str(not answer.several).lower())
    yield element("shuffleanswers", str(not answer.lettered).lower())
    yield element("answernumbering", "none")
    for choice in answer.options:
        # Moodle allows ±1/k for k up to 10. Shared out so, ticking everything earns nothing.
        alike = sum(other.right == choice.right for other in answer.options)
        share = 100 / alike if choice.right else -100 / alike if answer.several else 0
        parts = [*_html(Passage(choice.html)), _field("feedback", Passage(choice.feedback))]
        yield element("answer", parts, fraction=f"{share:.7g}", format="html")
