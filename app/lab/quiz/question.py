"""What a question is: plain data, apart from how it is drawn, marked or exported.

Every text is HTML (`app.lab.notation` and `app.lab.mathml` write its numbers and formulas), except
a concept and a misconception's name. The package `app.lab.quiz.families` is the bank:

    VERSION: int                              # raised when a seed's question changes, or one is new
    def families() -> Mapping[str, Family]    # by id; imports the families' modules when called
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from app.lab.kinds import Array
from app.lab.masks import NO_MASKS, Masks
from app.lab.picture import Mark, Picture
from app.lab.state import Changes, State

# A state is drawn as the lab's data plot would draw it. It must have one input.
type Figure = State | Picture


class Misconception(NamedTuple):
    """A way of going wrong: a short name ("λ upside down"), and what to tell one who did."""

    name: str
    feedback: str


class Option(NamedTuple):
    """The right option is the one with no misconception."""

    html: str
    misconception: Misconception | None = None


class Statement(NamedTuple):
    """`misconception` is shown for ticking a false statement, or for leaving out a true one."""

    html: str
    true: bool
    misconception: Misconception


class Target(NamedTuple):
    """A curve, or a single point. The engine draws and letters it, so no text can cite a letter."""

    x: Array
    y: Array
    misconception: Misconception | None = None


class Slip[T](NamedTuple):
    """The answer that a misconception leads to."""

    value: T
    misconception: Misconception


@dataclass(frozen=True)
class OneChoice:
    """Exactly one option is right. `Family.ask` shuffles them."""

    options: Sequence[Option]


@dataclass(frozen=True)
class Predict:
    """One choice, after which the question's figure turns into `outcome`.

    From one state to another the curves glide, and the old ones stay behind as ghosts.
    """

    options: Sequence[Option]
    outcome: Figure


@dataclass(frozen=True)
class Pick:
    """Exactly one target is right. They are drawn over the figure, which should leave them out."""

    options: Sequence[Target]


@dataclass(frozen=True)
class AllThatApply:
    """Right when just the true statements are ticked. At least one is true."""

    options: Sequence[Statement]


@dataclass(frozen=True)
class Numeric:
    """A typed number. The engine states the precision, so the prompt need not.

    It is right within one unit of the last of `digits` significant digits; or within `within`, if
    that is given (for a value read from a plot, or one that may be 0); or exactly, if `whole`.
    A slip that would be marked right is never reported. "50%" is read as 0.5: ask for no percent.
    """

    value: float
    slips: Sequence[Slip[float]] = ()
    digits: int = 3
    within: float | None = None
    whole: bool = False
    # Stands before the box, as in "λ =".
    label: str = ""

    def tolerance(self, value: float) -> float:
        if self.whole:
            return 0.0
        if self.within is not None:
            return self.within
        # Nudged, so that 0.1 computed as 0.09999… is not held to a further digit.
        power = math.floor(math.log10(abs(value)) + 1e-9) if value else 0
        return 10.0 ** (power + 1 - self.digits)

    def near(self, typed: float, value: float) -> bool:
        return abs(typed - value) <= self.tolerance(value) * (1 + 1e-9)


@dataclass(frozen=True)
class Sketch:
    """The student sets a curve's height at each of `x`: 2 for a line, up to 7, rising.

    It starts level, halfway up the figure, and is right when every height is within `within` of
    `y`. The figure should leave the answer out, and the question's `marks` should draw it.
    """

    x: Array
    y: Array
    within: float
    slips: Sequence[Slip[Array]] = ()

    def near(self, drawn: Array, heights: Array) -> bool:
        return bool((abs(drawn - heights) <= self.within).all())


class Dial(NamedTuple):
    """A setting of the state that a challenge hands over, and every value that it may take."""

    name: str
    values: Sequence[float | int | str | bool]


class Standing(NamedTuple):
    """How a challenge stands: `html` gives the numbers that matter, and `marks` join the plot."""

    met: bool
    html: str
    marks: Sequence[Mark] = ()
    # Shown if the student hands it in like this, unmet.
    misconception: Misconception | None = None


@dataclass(frozen=True, eq=False)
class Challenge:
    """Change the question's figure, a State, until `check` is met; then hand it in.

    `check` runs on every frame of a drag. `solution` is a change that meets it, within the rules.
    """

    check: Callable[[State], Standing]
    solution: Changes
    dials: Sequence[Dial] = ()
    # How many points may be away from where they began. Moving one more sends the first back.
    movable: int = 0
    # What is only shown once it is handed in, such as the score on test data. `met` is ignored.
    afterwards: Callable[[State], Standing] | None = None
    # Draws the state in place of the lab's data plot, on the state's own axes if points move.
    draw: Callable[[State], Picture] | None = None


type Answer = OneChoice | Predict | Pick | AllThatApply | Numeric | Sketch | Challenge


@dataclass(frozen=True)
class Question:
    prompt: str
    answer: Answer
    # Worked in the question's own numbers.
    solution: str
    # Shown one at a time, gentlest first.
    hints: Sequence[str] = ()
    figure: Figure | None = None
    # What a State leaves out until the answer is in. "fits" leaves only the points.
    masks: Masks = NO_MASKS
    # Added to the figure once the answer is in.
    marks: Sequence[Mark] = ()
    # What "Open in the lab" opens, if not the figure's state, or else the lesson's own set-up.
    lab: State | None = None


@dataclass(frozen=True)
class Family:
    """Questions on one idea, which vary in substance with the seed."""

    # Lower case with hyphens. Stored progress and links hold it, so it never changes.
    id: str
    # A short title, such as "What MAP maximises". A summary groups the families that share it.
    concept: str
    # The slug of the lesson that teaches it, which is also its topic.
    lesson: str
    mle_versus_map: bool
    # Draws from this generator alone, never from numpy.random. It has about 15 ms on CPython.
    make: Callable[[Random], Question]

    def ask(self, seed: int) -> Question:
        draws = Random(f"{self.id} {seed}")
        return shuffled(self.make(draws), draws)


def shuffled(question: Question, draws: Random) -> Question:
    answer = question.answer
    if isinstance(answer, Numeric | Sketch | Challenge):
        return question
    order = sorted(answer.options, key=lambda _: draws.random())
    return replace(question, answer=replace(answer, options=order))  # type: ignore[arg-type]
