"""A round of questions: how it is chosen, and the link that holds it.

`v=1&bank=1&seed=4821&questions=which-curve,find-lambda&at=1&end`. The link names the families, so
it gives everyone the same round, whatever they have answered and whatever joins the bank.
"""

import re
import zlib
from collections.abc import Collection, Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple

from app.lab.quiz.bank import VERSION, bank
from app.lab.quiz.question import Family, Question

SIZE, MOST_QUESTIONS, SEEDS = 10, 50, 10**9
# A topic with few families may ask each this often, with other numbers.
REPEATS = 3
# The need of a concept that was last answered wrongly, and of one that was never met.
MISSED, UNMET = 8.0, 2.0
_LINK = re.compile(
    r"v=1&bank=(\d{1,6})&seed=(\d{1,9})&questions=([a-z0-9,-]{1,3000})(?:&at=(\d{1,2}|key))?&end",
    re.ASCII,
)


class Round(NamedTuple):
    seed: int
    families: tuple[str, ...]
    # The version of the bank that it was made with.
    version: int = VERSION

    @property
    def id(self) -> str:
        """The same for the same questions; a new bank may ask others, so it starts afresh."""
        return f"{VERSION}-{self.seed}-{zlib.crc32(','.join(self.families).encode()):08x}"

    def question(self, at: int) -> Question:
        return _ask(self.families[at], self.seed * 100 + at)

    def link(self, place: str = "") -> str:
        questions, at = ",".join(self.families), f"&at={place}" if place else ""
        return f"v=1&bank={self.version}&seed={self.seed}&questions={questions}{at}&end"


@lru_cache(MOST_QUESTIONS)
def _ask(family: str, seed: int) -> Question:
    return bank()[family].ask(seed)


def read(fragment: str) -> tuple[Round, str]:
    """The round and the place in it. Raises ValueError, naming the cause."""
    found = _LINK.fullmatch(fragment)
    if not found:
        if re.match(r"v=(?!1\b)\d", fragment):
            raise ValueError("it was made by a newer version of Likelihood Lab")
        cut = fragment.startswith("v=1&bank=") and not fragment.endswith("&end")
        raise ValueError("it was cut short" if cut else "it is not a link to a round")
    version, seed, questions, place = found.groups("")
    names = tuple(questions.split(","))
    if len(names) > MOST_QUESTIONS:
        raise ValueError(f"a round has at most {MOST_QUESTIONS} questions")
    if unknown := [name for name in names if name not in bank()]:
        raise ValueError(f"this version of Likelihood Lab has no question “{unknown[0][:40]}”")
    return Round(int(seed), names, int(version)), place


def pool(topics: Collection[str]) -> list[Family]:
    """The families on these topics; with none, those on MLE versus MAP."""
    return [f for f in bank().values() if (f.lesson in topics if topics else f.mle_versus_map)]


def choose(families: Collection[Family], seed: int, needs: Mapping[str, float]) -> Round:
    """Missed concepts open the round, up to half of it. The rest is drawn by need, for variety."""
    if not families:
        raise ValueError("there are no questions on that")
    draws = Random(seed)
    chosen: list[Family] = []
    for at in range(min(SIZE, REPEATS * len(families))):
        fewest = min(map(chosen.count, families))
        fresh = [f for f in families if chosen.count(f) == fewest]
        concepts = [f.concept for f in chosen]
        owed = [f for f in fresh if needs.get(f.concept) == MISSED and f.concept not in concepts]
        among = owed if owed and at < SIZE // 2 else [f for f in fresh if [f] != chosen[-1:]]
        among = among or fresh
        weights = [needs.get(f.concept, UNMET) / 5 ** concepts.count(f.concept) for f in among]
        chosen += draws.choices(among, weights)
    return Round(seed, tuple(f.id for f in chosen))
