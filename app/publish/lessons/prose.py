"""A lesson's Markdown as HTML: formulas, derivations, coloured words and live numbers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from app.lab.notation import MAP, MLE
from app.lab.picture import DASHES
from app.publish.lessons.latex import typeset

_LIVE = re.compile(r"\{\{([^{}]+)\}\}")


def _keep_live_number(state: StateInline, silent: bool) -> bool:
    """Passes {{a*b*c}} through whole, so that its stars are not taken for emphasis."""
    if found := _LIVE.match(state.src, state.pos):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(front_matter_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    .use(attrs_plugin, spans=True, allowed=["class"])
)
MARKDOWN.inline.ruler.after("text", "live_number", _keep_live_number)
_PUNCTUATED = re.compile("<math(?:(?!</math>).)*</math>[,.;:?]")
# A character of the private-use area stands for each live number while LaTeX is read.
_FIRST_MARK, MOST_NUMBERS = 0xE000, 256
_MARK = f"[{chr(_FIRST_MARK)}-{chr(_FIRST_MARK + MOST_NUMBERS - 1)}]"


def shortened(text: object, longest: int = 40) -> str:
    """Its middle left out, since a message that quotes a lesson ends with what is wrong."""
    whole, half = str(text), longest // 2
    return whole if len(whole) <= longest else f"{whole[:half]}…{whole[-half:]}"


class MistakeError(ValueError):
    """Something wrong in a lesson file. `line` counts from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(shortened(cause, 800))
        self.line = line


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except MistakeError:
        raise
    except ValueError as cause:
        raise MistakeError(line, str(cause)) from None


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


class Prose:
    """Renders the parts of one step, gathering the live numbers and symbols that they use."""

    def __init__(self) -> None:
        # Each formula, with the line where it first stands.
        self.numbers: dict[str, int] = {}
        self.symbols: set[str] = set()
        self._line = 1

    def blocks(self, tokens: Sequence[Token]) -> str:
        return "".join(self._block(tokens, at) for at in range(len(tokens)))

    def line(self, text: str, line: int) -> str:
        self._line = line
        with at_line(line):
            return self._inline(MARKDOWN.parseInline(text)[0].children or [])

    def _block(self, tokens: Sequence[Token], at: int) -> str:
        token = tokens[at]
        self._line = line_of(token) if token.map else self._line
        with at_line(self._line):
            if token.type == "inline":
                return self._inline(token.children or [])
            if token.type == "math_block":
                return f'<div class="formula">{self._math(token.content, True)}</div>'
            if token.type == "fence" and token.info == "derivation":
                return self._derivation(token)
        return _plain([token])

    def _inline(self, tokens: Sequence[Token]) -> str:
        parts = []
        for token in tokens:
            if token.type == "math_inline":
                parts.append(self._math(token.content, False))
            elif token.type == "text":
                parts.append(self._words(token.content))
            elif token.type == "softbreak":
                self._line += 1
                parts.append("\n")
            elif token.type == "image":
                raise ValueError("a lesson cannot hold images; its pictures are the lab’s plots")
            elif token.type in ("span_open", "span_close"):
                role = token.attrs.get("class")
                if token.nesting > 0 and role not in DASHES:
                    raise ValueError(f"the colours are {', '.join(DASHES)}, and not {role}")
                parts.append(f'<b class="{role}">' if token.nesting > 0 else "</b>")
            else:
                parts.append(_plain([token]))
        return _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', "".join(parts))

    def _place(self, formula: str) -> int:
        self.numbers.setdefault(formula.strip(), self._line)
        if len(self.numbers) > MOST_NUMBERS:
            raise ValueError(f"a step may have at most {MOST_NUMBERS} different live numbers")
        return list(self.numbers).index(formula.strip())

    def _words(self, text: str) -> str:
        pieces = _LIVE.split(text)
        words = [
            re.sub(r"\bM(LE|AP)\b", lambda name: MLE if name[0] == "MLE" else MAP, escape(piece))
            for piece in pieces[::2]
        ]
        numbers = [f'<span data-live="{self._place(each)}"></span>' for each in pieces[1::2]]
        return "".join(word + live for word, live in zip(words, [*numbers, ""], strict=True))

    def _math(self, latex: str, block: bool) -> str:
        if re.search(_MARK, unescape(latex)):
            raise ValueError("a formula cannot hold a character of Unicode’s private-use area")
        marked = _LIVE.sub(lambda m: rf"\text{{{chr(_FIRST_MARK + self._place(m[1]))}}}", latex)
        return re.sub(
            f"<mtext>({_MARK})</mtext>",
            lambda m: f'<mn class="yours" data-live="{ord(m[1]) - _FIRST_MARK}"></mn>',
            typeset(marked, block, self.symbols),
        )

    def _derivation(self, fence: Token) -> str:
        """Each line is `LaTeX :: why it follows`."""
        items = []
        for line, text in enumerate(fence.content.splitlines(), line_of(fence) + 1):
            latex, _, reason = text.partition("::")
            self._line = line
            with at_line(line):
                formula = f'<div class="formula">{self._math(latex, True)}</div>' * bool(latex)
            items.append(f"<li>{formula}<small>{self.line(reason.strip(), line)}</small></li>")
        unfold = '<button type="button" data-unfold>Next line</button>'
        return f'<div class="derivation"><ol>{"".join(items)}</ol>{unfold}</div>'


def _plain(tokens: Sequence[Token]) -> str:
    environment: dict[str, Any] = {}
    return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, environment))


def filled(html: str, values: Sequence[str]) -> str:
    """The live numbers as they stand until Python takes over."""
    return re.sub(r'data-live="(\d+)">', lambda m: m[0] + escape(values[int(m[1])]), html)
