"""A block of YAML in a lesson file, whose mistakes are reported by line."""

from collections.abc import Collection
from typing import Any

import yaml

from app.publish.lessons.prose import MistakeError, shortened

_KINDS: dict[type, str] = {
    str: "text",
    list: "a list, as in [a, b]",
    dict: "names with values, as in {a: 1}",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
}


_TAGS = {"int": "a number", "float": "a number", "timestamp": "a date", "str": "text"}
DEEPEST = 30


class _Loader(yaml.SafeLoader):
    _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few aliases of aliases can unfold into gigabytes.
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(
                problem="text that starts with * needs quotes", problem_mark=self.get_mark()
            )
        self._depth += 1
        if self._depth > DEEPEST:
            raise yaml.MarkedYAMLError(
                problem=f"it is nested more than {DEEPEST} deep", problem_mark=self.get_mark()
            )
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            value = super().construct_object(node, deep)
            # These fail for a number that no float holds, and for text that no file can.
            if isinstance(value, int):
                float(value)
            elif isinstance(value, str):
                value.encode()
        except (ValueError, ArithmeticError, LookupError, AttributeError):
            kind = node.tag.rpartition(":")[2]
            raise yaml.MarkedYAMLError(
                problem=f"{shortened(node.value)!r} cannot be read as {_TAGS.get(kind, kind)}",
                problem_mark=node.start_mark,
            ) from None
        return value


class Fields:
    def __init__(self, text: str, first_line: int, known: Collection[str]) -> None:
        self.first_line = first_line
        try:
            node, values = yaml.compose(text, _Loader), yaml.load(text, _Loader)
        except yaml.MarkedYAMLError as error:
            line = first_line + (error.problem_mark.line if error.problem_mark else 0)
            raise MistakeError(line, f"this is not valid YAML: {error.problem}") from None
        except (yaml.YAMLError, ValueError) as error:
            raise MistakeError(first_line, f"this is not valid YAML: {error}") from None
        if not isinstance(values, dict | None):
            raise MistakeError(first_line, "each line here should read name: value")
        self._values: dict[str, Any] = values or {}
        self._lines: dict[str, int] = {}
        for key, _ in node.value if node and values else ():
            name, line = str(key.value), first_line + key.start_mark.line
            if name not in known:
                raise MistakeError(line, f'"{name}" is not one of {", ".join(known)}')
            if name in self._lines:
                raise MistakeError(line, f"{name} is given twice")
            self._lines[name] = line

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def line(self, name: str) -> int:
        return self._lines.get(name, self.first_line)

    def get(self, name: str, kind: type, default: Any = ...) -> Any:
        """One value may stand for a list of one. Without a default, the field is required."""
        if name not in self._values:
            if default is ...:
                raise MistakeError(self.first_line, f"{name} is missing")
            return default
        value = self._values[name]
        if kind is list and isinstance(value, str | dict):
            return [value]
        if type(value) is not kind and not (kind is float and type(value) is int):
            raise MistakeError(self.line(name), f"{name} must be {_KINDS[kind]}")
        return value

    def names(self, name: str, allowed: Collection[str] | None = None) -> list[str]:
        found: list[str] = self.get(name, list, [])
        for each in found:
            if not isinstance(each, str) or (allowed is not None and each not in allowed):
                among = f"; choose from {', '.join(allowed)}" if allowed else ""
                raise MistakeError(self.line(name), f"{name} cannot hold {each!r}{among}")
        return found
