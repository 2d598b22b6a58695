"""Seeded variants of the quiz's questions, as a file for a learning system's own quiz engine."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from random import SystemRandom

from app.lab.quiz.bank import bank
from app.lab.quiz.question import Challenge, Family, Sketch
from app.lab.teach.banks import moodle, qti
from app.lab.teach.banks.variants import group

FORMS = {"moodle": ("moodle.xml", moodle.write), "qti": ("qti.zip", qti.write)}
MOST_VARIANTS = 50
MOST_SEED = 999_999_999


def fresh_seed() -> int:
    """The generator is public, so a seed that students could guess would give them the key."""
    return SystemRandom().randint(0, MOST_SEED)


@cache
def _on_paper(family: Family) -> bool:
    return not isinstance(family.ask(0).answer, Sketch | Challenge)


def exportable(families: Iterable[str]) -> list[str]:
    """Those that are answered by choosing or typing, each once and in order."""
    names = list(dict.fromkeys(families))
    for name in names:
        if name not in bank():
            raise ValueError(f"there is no question called “{name[:40]}”")
    return [name for name in names if _on_paper(bank()[name])]


def _check_whole(name: str, value: int, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}")


def export(form: str, families: Sequence[str], variants: int, seed: int) -> tuple[str, bytes]:
    """A file's name and contents. Families that are not `exportable` are left out, and one that
    has fewer than `variants` different questions gives those that it has."""
    *_, file = exporting(form, families, variants, seed)
    assert isinstance(file, tuple)
    return file


def exporting(
    form: str, families: Sequence[str], variants: int, seed: int
) -> Iterator[float | tuple[str, bytes]]:
    """`export` in steps: the share that is done after each family, and last of all the file."""
    if form not in FORMS:
        raise ValueError(f"the format must be {' or '.join(FORMS)}")
    _check_whole("the number of variants", variants, 1, MOST_VARIANTS)
    _check_whole("the seed", seed, 0, MOST_SEED)
    if not (names := exportable(families)):
        raise ValueError("choose at least one question that is answered by choosing or typing")
    groups = []
    for at, name in enumerate(names, 1):
        groups.append(group(bank()[name], at, variants, seed))
        yield at / len(names)
    ending, write = FORMS[form]
    yield f"likelihood-lab-{seed}-{ending}", write(f"Likelihood Lab {seed}", groups)
