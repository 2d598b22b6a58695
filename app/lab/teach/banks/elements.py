"""XML from nested calls. The serialiser does all of the escaping."""

from xml.etree.ElementTree import Element, indent, tostring


def element(tag: str, content: str | list[Element] = "", /, **attributes: str) -> Element:
    node = Element(tag, attributes)
    if isinstance(content, str):
        node.text = content
    else:
        node.extend(content)
    return node


def document(root: Element) -> bytes:
    indent(root, "")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()
