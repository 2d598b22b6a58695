"""QTI 1.2 as Canvas reads it: a quiz with a question group for each family."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from app.lab.notation import number
from app.lab.teach.banks.elements import document, element
from app.lab.teach.banks.items import Choices, Item, Number, identifier, with_image
from app.lab.teach.banks.variants import Group

_IMAGES = "%24IMS-CC-FILEBASE%24/images"
_RESPONSE = "response1"
# Canvas knows feedback by these names.
_ALWAYS, _IF_WRONG = "general_fb", "general_incorrect_fb"


def write(title: str, groups: Sequence[Group]) -> bytes:
    items = [item for group in groups for item in group.items]
    # Importing a quiz replaces any other of the same identifier.
    name = identifier(*(item.id for item in items))
    quiz, settings = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
    figures = [part.figure for item in items for part in (item.prompt, item.solution)]
    images = {f"images/{figure.name}": figure.svg for figure in figures if figure}
    files = {
        "imsmanifest.xml": document(_manifest(name, quiz, settings, list(images))),
        quiz: document(_quiz(name, title, groups)),
        settings: document(_settings(name, title, len(groups))),
        **images,
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _manifest(name: str, quiz: str, settings: str, images: Sequence[str]) -> Element:
    def resource(ident: str, kind: str, path: str, *needs: Element) -> Element:
        parts = [element("file", href=path), *needs]
        return element("resource", parts, identifier=ident, type=kind, href=path)

    meta = identifier(settings)
    resources = [
        resource(name, "imsqti_xmlv1p2", quiz, element("dependency", identifierref=meta)),
        resource(meta, "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings),
        *(resource(identifier(path), "webcontent", path) for path in images),
    ]
    schema = [element("schema", "IMS Content"), element("schemaversion", "1.1.3")]
    return element(
        "manifest",
        [element("metadata", schema), element("organizations"), element("resources", resources)],
        identifier=identifier(name),
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(name: str, title: str, points: int) -> Element:
    values = {
        "title": title,
        "quiz_type": "assignment",
        "points_possible": str(points),
        "shuffle_answers": "false",
        "allowed_attempts": "1",
        "show_correct_answers": "true",
    }
    parts = [element(tag, value) for tag, value in values.items()]
    return element(
        "quiz", parts, identifier=name, xmlns="http://canvas.instructure.com/xsd/cccv1p0"
    )


def _quiz(name: str, title: str, groups: Sequence[Group]) -> Element:
    root = element("section", [_section(group) for group in groups], ident="root_section")
    return element(
        "questestinterop",
        [element("assessment", [root], ident=name, title=title)],
        xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2",
    )


def _section(group: Group) -> Element:
    points = element("selection_extension", [element("points_per_item", "1")])
    draw = element("selection", [element("selection_number", "1"), points])
    parts = [element("selection_ordering", [draw]), *map(_item, group.items)]
    return element("section", parts, ident=identifier(group.items[0].id), title=group.title)


def _material(html: str) -> Element:
    return element("material", [element("mattext", html, texttype="text/html")])


def _metadata(**fields: str) -> Element:
    pairs = ([element("fieldlabel", k), element("fieldentry", v)] for k, v in fields.items())
    entries = [element("qtimetadatafield", pair) for pair in pairs]
    return element("itemmetadata", [element("qtimetadata", entries)])


def _item(item: Item) -> Element:
    answer, feedback = item.answer, {_ALWAYS: with_image(item.solution, _IMAGES)}
    rules = [_showing(_ALWAYS, element("other"))]
    if isinstance(answer, Number):
        kind, response = "numerical_question", _box()
        rules.append(_scoring(_within(answer)))
        if answer.slips:
            rules.append(_showing(_IF_WRONG, element("other")))
            feedback[_IF_WRONG] = _slips(answer)
    else:
        kind = f"multiple_{'answers' if answer.several else 'choice'}_question"
        response = _options(answer)
        for label, choice in enumerate(answer.options, 1):
            if choice.feedback:
                rules.append(_showing(f"{label}_fb", _test("varequal", label)))
                feedback[f"{label}_fb"] = choice.feedback
        tests = list(_right_choices(answer))
        rules.append(_scoring(element("and", tests) if answer.several else tests[0]))
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    parts = [
        _metadata(question_type=kind, points_possible="1"),
        element("presentation", [_material(with_image(item.prompt, _IMAGES)), response]),
        element("resprocessing", [element("outcomes", [score]), *rules]),
        *(
            element("itemfeedback", [element("flow_mat", [_material(html)])], ident=name)
            for name, html in feedback.items()
        ),
    ]
    return element("item", parts, ident=item.id, title=item.title)


def _box() -> Element:
    box = element("render_fib", [element("response_label", ident="answer1")], fibtype="Decimal")
    return element("response_str", [box], ident=_RESPONSE, rcardinality="Single")


def _options(answer: Choices) -> Element:
    labels = [
        element("response_label", [_material(choice.html)], ident=str(label))
        for label, choice in enumerate(answer.options, 1)
    ]
    how_many = "Multiple" if answer.several else "Single"
    shown = [element("render_choice", labels)]
    return element("response_lid", shown, ident=_RESPONSE, rcardinality=how_many)


def _test(relation: str, value: object) -> Element:
    return element(relation, str(value), respident=_RESPONSE)


def _right_choices(answer: Choices) -> Iterator[Element]:
    for label, choice in enumerate(answer.options, 1):
        if choice.right:
            yield _test("varequal", label)
        elif answer.several:
            yield element("not", [_test("varequal", label)])


def _within(answer: Number) -> Element:
    value, tolerance, _ = answer.key
    ends = [_test("vargte", f"{value - tolerance:f}"), _test("varlte", f"{value + tolerance:f}")]
    return element("or", [_test("varequal", f"{value:f}"), element("and", ends)])


def _slips(answer: Number) -> str:
    """A list, since Canvas gives full marks for every number that has a rule of its own."""
    rows = (
        f"<li>If you got {number(float(value), 4, trim=True)}: {feedback}</li>"
        for value, _, feedback in answer.slips
    )
    return f"<ul>{''.join(rows)}</ul>"


def _rule(test: Element, action: Element, *, last: bool) -> Element:
    parts = [element("conditionvar", [test]), action]
    return element("respcondition", parts, **{"continue": "No" if last else "Yes"})


def _showing(name: str, test: Element) -> Element:
    action = element("displayfeedback", feedbacktype="Response", linkrefid=name)
    return _rule(test, action, last=False)


def _scoring(test: Element) -> Element:
    return _rule(test, element("setvar", "100", action="Set", varname="SCORE"), last=True)
