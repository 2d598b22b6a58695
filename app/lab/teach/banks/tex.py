"""The questions' MathML as TeX, for Moodle: its cleaner would run a fraction's digits together."""

import re
from html import escape
from xml.etree.ElementTree import Element, fromstring

_FORMS = {
    "mfrac": r"\frac{%s}{%s}",
    "msub": "{%s}_{%s}",
    "msup": "{%s}^{%s}",
    "munder": r"\mathop{%s}\limits_{%s}",
}
_SIGNS = str.maketrans(
    {
        "−": "-",
        # Moodle would take (y) for an emoticon.
        "(": "( ",
        "·": r"\cdot ",
        "×": r"\times ",
        "∑": r"\sum ",
        "‖": r"\Vert ",
        "Σ": r"\Sigma ",
        "γ": r"\gamma ",
        "θ": r"\theta ",
        "λ": r"\lambda ",
        "μ": r"\mu ",
        "σ": r"\sigma ",
        "<": r"\lt ",
        ">": r"\gt ",
        "\\": r"\backslash ",
        **{sign: "\\" + sign for sign in "{}%#&_$"},
    }
)


def with_tex(html: str) -> str:
    return re.sub("<math.*?</math>", lambda m: rf"\({escape(_tex(fromstring(m[0])))}\)", html)


def _token(text: str) -> str:
    if len(text) > 1 and text.isalpha():
        return rf"\operatorname{{{text}}}"
    return text.translate(_SIGNS)


def _tex(node: Element) -> str:
    parts = tuple(map(_tex, node))
    match node.tag:
        case "mi" | "mn" | "mo":
            return _token(node.text or "")
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return " & ".join(parts)
        case "mrow" if [each.tag for each in node] == ["mo", "mtable", "mo"]:
            return r"\left{}{}\right{}".format(*parts)
        case "math" | "mrow" | "mtd":
            return r"\displaystyle " * (node.get("displaystyle") == "true") + "".join(parts)
    return _FORMS[node.tag] % parts
