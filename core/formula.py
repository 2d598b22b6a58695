"""Formulas that a student types, with their exact derivatives.

The text is never run as code. A small parser turns it into a list of steps, each one a number,
a name or an operation from the table below.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Formula"]

type Array = NDArray[np.float64]

MAX_LENGTH = 500
MAX_DEPTH = 30


class _Operation(NamedTuple):
    value: Callable[..., Array]
    # One partial derivative for each argument, as a function of the result and the arguments.
    partials: tuple[Callable[..., Array | float], ...]
    needs: str = ""


_FUNCTIONS = {
    "sqrt": _Operation(np.sqrt, (lambda f, a: 0.5 / f,), "sqrt needs a value of at least 0"),
    "exp": _Operation(np.exp, (lambda f, a: f,)),
    "log": _Operation(np.log, (lambda f, a: 1 / a,), "log needs a value above 0"),
    "sin": _Operation(np.sin, (lambda f, a: np.cos(a),)),
    "cos": _Operation(np.cos, (lambda f, a: -np.sin(a),)),
    "tan": _Operation(np.tan, (lambda f, a: 1 + f * f,)),
    "arctan": _Operation(np.arctan, (lambda f, a: 1 / (1 + a * a),)),
    "abs": _Operation(np.abs, (lambda f, a: np.sign(a),)),
}
_OPERATIONS = _FUNCTIONS | {
    "negate": _Operation(np.negative, (lambda f, a: -1.0,)),
    "+": _Operation(np.add, (lambda f, a, b: 1.0, lambda f, a, b: 1.0)),
    "-": _Operation(np.subtract, (lambda f, a, b: 1.0, lambda f, a, b: -1.0)),
    "*": _Operation(np.multiply, (lambda f, a, b: b, lambda f, a, b: a)),
    "/": _Operation(
        np.divide,
        (lambda f, a, b: 1 / b, lambda f, a, b: -f / b),
        "a division needs a divisor other than 0",
    ),
    "^": _Operation(
        np.power,
        (
            lambda f, a, b: np.where(b == 0, 0.0, b * a ** (b - 1)),
            lambda f, a, b: np.where(f == 0, 0.0, f * np.log(a)),
        ),
        "a fractional power needs a base of at least 0, and a negative power a base other than 0",
    ),
}

# Other ways to write the same thing, as they come from textbooks and phone keyboards.
_SPELLINGS = {
    **{"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/"},
    **{"π": "pi", "√": "sqrt", "ln": "log", "atan": "arctan"},
}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_DIGITS = str.maketrans(_SUPERSCRIPTS + "₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_TOKEN = re.compile(
    r"(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+−]?[0-9]+)?)"
    r"|(?P<name>[A-Za-zΑ-Ωα-ορ-ω][A-Za-zΑ-Ωα-ορ-ω0-9₀-₉_]*|[π√])"
    rf"|(?P<superscript>[{_SUPERSCRIPTS}]+)"
    r"|(?P<symbol>\*\*|\S)"
)
_LEFT_SIDE = re.compile(r"\s*(y|f\s*\(\s*x\s*\))\s*=")
_HINTS = {
    "=": "Write only the right-hand side, such as a*x + b.",
    ",": "Write decimals with a point, as in 1.5. Each function takes one value.",
    "|": "Write abs(x) for an absolute value.",
    **dict.fromkeys("[]{}", "Use round brackets."),
}


class _Token(NamedTuple):
    kind: str
    meaning: str
    start: int
    end: int


class _Step(NamedTuple):
    """A number, a name, or an operation on earlier steps; `source` is how it was typed."""

    symbol: float | str
    arguments: tuple[int, ...]
    source: str


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match.group().translate(_DIGITS).replace("−", "-")
        word = _SPELLINGS.get(word, word)
        if kind == "superscript":
            tokens.append(_Token("symbol", "^", match.start(), match.start()))
            kind = "number"
        if kind == "symbol" and word not in "+-*/^()":
            hint = _HINTS.get(word, "Use numbers, names, round brackets and + - * / ^.")
            raise ValueError(f"A formula cannot contain {match.group()!r}. {hint}")
        tokens.append(_Token(kind, word, *match.span()))
    return [*tokens, _Token("end", "", len(text), len(text))]


class _Parser:
    """Recursive descent. Each method reads one rule and returns the index of its last step."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, _tokens(text)
        self.position = self.depth = 0
        self.steps: list[_Step] = []
        self.sum()
        if self.next.kind != "end":
            raise ValueError("The formula has a ')' with no '(' before it.")

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def typed(self, first: _Token) -> str:
        """The text from `first` to the last token taken."""
        return self.text[first.start : self.tokens[self.position - 1].end]

    def emit(self, first: _Token, symbol: float | str, *arguments: int) -> int:
        self.steps.append(_Step(symbol, arguments, self.typed(first)))
        return len(self.steps) - 1

    def chain(self, symbols: tuple[str, str], operand: Callable[[], int]) -> int:
        first, left = self.next, operand()
        while self.next.meaning in symbols:
            left = self.emit(first, self.take().meaning, left, operand())
        return left

    def sum(self) -> int:
        return self.chain(("+", "-"), self.product)

    def product(self) -> int:
        return self.chain(("*", "/"), self.signed)

    def signed(self) -> int:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ValueError(f"The formula is nested more than {MAX_DEPTH} levels deep.")
        if self.next.meaning in ("+", "-"):
            sign, operand = self.take(), self.signed()
            result = operand if sign.meaning == "+" else self.emit(sign, "negate", operand)
        else:
            result = self.power()
        self.depth -= 1
        return result

    def power(self) -> int:
        first, base = self.next, self.atom()
        if self.next.kind in ("number", "name") or self.next.meaning == "(":
            # 1/2x has two readings, so a product is never guessed.
            left, right = self.typed(first), self.text[self.next.start : self.next.end]
            right = "(…)" if right == "(" else right
            raise ValueError(f"An operator is missing. To multiply, write {left}*{right}.")
        if self.next.meaning == "^":
            return self.emit(first, self.take().meaning, base, self.signed())
        return base

    def atom(self) -> int:
        token = self.take()
        word = self.typed(token)
        if token.kind == "number":
            if math.isinf(float(token.meaning)):
                raise ValueError(f"The number {word} is too large.")
            return self.emit(token, float(token.meaning))
        if token.meaning == "pi":
            return self.emit(token, math.pi)
        if token.meaning == "(":
            return self.bracketed()
        if token.meaning in _FUNCTIONS:
            if self.take().meaning != "(":
                raise ValueError(f"{word} needs brackets, as in {word}(x).")
            return self.emit(token, token.meaning, self.bracketed())
        if token.kind == "name":
            if self.next.meaning == "(":
                raise ValueError(
                    f"{word} is not one of the functions ({', '.join(_FUNCTIONS)}). "
                    f"To multiply, write {word}*(…)."
                )
            return self.emit(token, token.meaning)
        place = "at the end" if token.kind == "end" else f"before {word or '^'!r}"
        raise ValueError(f"A number or a name is missing {place} in the formula.")

    def bracketed(self) -> int:
        inside = self.sum()
        if self.take().meaning != ")":
            raise ValueError("The formula has a '(' that is never closed.")
        return inside


@dataclass(frozen=True)
class Formula:
    """A formula such as `a * exp(-b*x)`: numbers, names, `+ - * / ^ **`, `pi`, and the functions
    `sqrt exp log sin cos tan arctan abs`.

    `text` is the formula without any leading `y =`; `names` are in order of first appearance.
    """

    text: str
    names: tuple[str, ...] = field(init=False, compare=False)
    #: The parsed formula in order of evaluation; each step names earlier ones by their places.
    steps: tuple[_Step, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise ValueError(f"A formula must be text, not {type(self.text).__name__}.")
        if len(self.text) > MAX_LENGTH:
            raise ValueError(f"The formula is longer than {MAX_LENGTH} characters.")
        left_side = _LEFT_SIDE.match(self.text)
        text = self.text[left_side.end() if left_side else 0 :].strip()
        if not text:
            raise ValueError("The formula is empty.")
        steps = tuple(_Parser(text).steps)
        names = (s.symbol for s in steps if isinstance(s.symbol, str) and not s.arguments)
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "names", tuple(dict.fromkeys(names)))
        object.__setattr__(self, "steps", steps)

    def evaluate(self, values: Mapping[str, ArrayLike]) -> Array:
        """The value, in the shape that all of `values` broadcast to.

        It is NaN or infinite outside the formula's domain, and `domain_problem` says why.
        """
        return np.full(_shape(values), self._run(values)[-1])

    def differentiate(
        self, values: Mapping[str, ArrayLike], names: Sequence[str]
    ) -> tuple[Array, Array]:
        """The value, and its derivative in each of `names` along a new last axis (chain rule)."""
        results = self._run(values)
        slopes: list[dict[str, Array | float]] = []
        with np.errstate(all="ignore"):
            for (symbol, arguments, _), result in zip(self.steps, results, strict=True):
                slope: dict[str, Array | float] = {}
                if not arguments and symbol in names:
                    slope[str(symbol)] = 1.0
                for which, argument in enumerate(arguments):
                    if not slopes[argument]:
                        continue
                    partial = _OPERATIONS[str(symbol)].partials[which]
                    outer = partial(result, *(results[i] for i in arguments))
                    steep = not np.isfinite(outer).all()
                    for name, inner in slopes[argument].items():
                        # sqrt(w*x) at x = 0 does not depend on w, though its rule gives ∞·0.
                        term = np.where(inner == 0, 0.0, outer * inner) if steep else outer * inner
                        slope[name] = slope[name] + term if name in slope else term
                slopes.append(slope)
        shape = _shape(values)
        jacobian = np.zeros((*shape, len(names)))
        for column, name in enumerate(names):
            jacobian[..., column] = slopes[-1].get(name, 0.0)
        return np.full(shape, results[-1]), jacobian

    def domain_problem(self, values: Mapping[str, ArrayLike]) -> str | None:
        """Why the formula has no finite value somewhere in `values`, or None if it has."""
        shape = _shape(values)
        results = [np.broadcast_to(result, shape).ravel() for result in self._run(values)]
        failures = np.flatnonzero(~np.isfinite(results[-1]))
        if not failures.size:
            return None
        at = [float(result[failures[0]]) for result in results]
        # Follow the bad value back to the step that made it from finite arguments.
        step = self.steps[-1]
        while bad := [i for i in step.arguments if not math.isfinite(at[i])]:
            step = self.steps[bad[0]]
        if not step.arguments:
            return f"{step.source} is not a finite number"
        # sqrt and log fail on their argument, a division on its divisor, a power on its base.
        culprit = step.arguments[-1 if step.symbol == "/" else 0]
        needs = _OPERATIONS[str(step.symbol)].needs
        if needs and (at[culprit] == 0 or (at[culprit] < 0 and step.symbol != "/")):
            reason = f"{needs}, but {self.steps[culprit].source} is {at[culprit]:.6g}"
        else:
            reason = f"{step.source} is too large to compute"
        named = {s.symbol: value for s, value in zip(self.steps, at, strict=True)}
        where = ", ".join(f"{name} = {named[name]:.6g}" for name in self.names)
        return f"{reason} at {where}" if where else reason

    def _run(self, values: Mapping[str, ArrayLike]) -> list[Array]:
        if missing := [name for name in self.names if name not in values]:
            raise ValueError(f"The formula uses {', '.join(missing)}, but no value was given.")
        results: list[Array] = []
        with np.errstate(all="ignore"):
            for symbol, arguments, _ in self.steps:
                if arguments:
                    results.append(_OPERATIONS[str(symbol)].value(*(results[i] for i in arguments)))
                else:
                    leaf = values[symbol] if isinstance(symbol, str) else symbol
                    results.append(np.asarray(leaf, dtype=float))
        return results


def _shape(values: Mapping[str, ArrayLike]) -> tuple[int, ...]:
    return np.broadcast_shapes(*{np.shape(value) for value in values.values()})
