"""LaTeX as MathML, with nothing in it but formula."""

from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from app.lab.picture import DASHES

_LAYOUT = (
    *("accent", "accentunder", "stretchy", "fence", "form", "lspace", "rspace", "minsize"),
    *("maxsize", "width", "linethickness", "displaystyle", "scriptlevel", "columnalign"),
    *("movablelimits", "mathvariant"),
)
# \map{w} is w in the colour of the MAP; likewise for every colour of the plots.
_MACROS = {rf"\{role}{{": rf"\textcolor{{{role}}}{{" for role in DASHES} | {
    r"\argmax": r"\operatorname{argmax}",
    r"\argmin": r"\operatorname{argmin}",
}


def typeset(latex: str, block: bool, symbols: set[str]) -> str:
    """Adds each variable that it meets to `symbols`."""
    if latex.count("{") - latex.count(r"\{") != latex.count("}") - latex.count(r"\}"):
        raise ValueError(f"the braces of the formula {latex.strip()} do not match")
    expanded = latex
    for short, long in _MACROS.items():
        expanded = expanded.replace(short, long)
    try:
        root = convert_to_element(expanded, display="block" if block else "inline")
    except Exception as cause:  # Its many errors share no base class.
        raise ValueError(f"the formula {latex.strip()} cannot be read") from cause
    try:
        inside = "".join(_written(child, symbols) for child in root)
    except RecursionError:
        raise ValueError("a formula is nested too deeply") from None
    return f'<math displaystyle="{str(block).lower()}">{inside}</math>'


def _written(element: Element, symbols: set[str]) -> str:
    tag, text = element.tag, unescape(element.text or "")
    attributes = {name: value for name, value in element.attrib.items() if name in _LAYOUT}
    if text.startswith("\\"):
        raise ValueError(f"{text} is not a LaTeX command that is known here")
    if element.get("mathcolor") in DASHES:
        attributes["style"] = f"color:var(--{element.get('mathcolor')})"
    if tag == "mi" and len(text) == 1 and text.isalpha():
        symbols.add(text)
    elif tag == "mi" and text.isalpha():
        tag, attributes = "mo", {"lspace": "0.15em", "rspace": "0.15em"}
    elif text in ("~", "∼"):
        tag, text = "mo", "∼"
    elif tag == "mo" and text in "|‖/":
        attributes |= {"lspace": "0", "rspace": "0"}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    children = "".join(_written(child, symbols) for child in element)
    return f"<{tag}{written}>{escape(text)}{children}</{tag}>"
