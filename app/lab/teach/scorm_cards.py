"""The cards of the instructors' page that make files for an LMS."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from app.lab.desk import Desk
from app.lab.notation import counted
from app.lab.quiz import rounds
from app.lab.quiz.bank import bank
from app.lab.teach.choice import Choice


def file_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"


def families_of(choice: Choice) -> list[str]:
    """Every family on what was chosen, and not only the ten of its round."""
    if choice.kind == "quiz" and choice.questions:
        return list(dict.fromkeys(choice.questions))
    topics = {"lab": (), "lesson": (choice.lesson,), "quiz": choice.topics}[choice.kind]
    return [family.id for family in rounds.pool(topics)]


def _whole(text: str, name: str) -> int:
    text = text.strip().removesuffix("%").strip()
    if not text.isdecimal() or len(text) > 12:
        raise ValueError(f"{name} must be a whole number")
    return int(text)


def _made(desk: Desk, file: tuple[str, bytes], more: str = "") -> Desk:
    name, content = file
    # The wire carries arrays of numbers, so the bytes travel as those.
    words = np.frombuffer(content + bytes(-len(content) % 8), np.uint64)
    told = f"Made {name} ({file_size(len(content))}).{more}"
    sent = {"name": name, "size": len(content), "words": words, "told": told}
    return desk.keeping("made", {"wanted": [], "file": sent})


def _package(
    desk: Desk,
    thin: bool,
    site: str,
    pass_mark: str,
    same_numbers: bool,
    listed: Sequence[str],
    files: Mapping[str, str],
) -> Desk:
    """`files` says where the page has put those that it has fetched. It may be asked for more."""
    from app.lab.teach.scorm.package import Package

    choice = desk.ongoing["choice"]
    package = Package(
        choice,
        (site.strip() or choice.site) if thin else None,
        _whole(pass_mark, "the pass mark") if pass_mark.strip() else None,
        same_numbers and choice.kind == "quiz",
    )
    have = {path: Path(place).read_bytes() for path, place in files.items()}
    if wanted := [path for path in package.needs(listed, have) if path not in have]:
        return desk.keeping("made", {"wanted": wanted, "file": None})
    return _made(desk, (package.name, package.zipped(have)))


def _questions(desk: Desk, form: str, scope: str, variants: str, seed: str) -> Desk:
    from app.lab.teach import banks

    families = list(bank()) if scope == "all" else families_of(desk.ongoing["choice"])
    if not families:
        raise ValueError("the quiz has no questions on this lesson; choose “Every topic”")
    used = _whole(seed, "the seed") if seed.strip() else banks.fresh_seed()
    steps = banks.exporting(form, families, _whole(variants, "the number of variants"), used)
    kept = len(banks.exportable(families))
    drawn = f" It leaves out {len(families) - kept} answered on a plot." * (kept < len(families))
    told = f" It holds variants of {counted(kept, 'question')}.{drawn}"
    told += f" To make it again, use the seed {used}."
    return _more_questions(desk.keeping("exporting", (steps, told)))


def _more_questions(desk: Desk) -> Desk:
    """A family at a time, so that the page stays alive and shows progress."""
    if "exporting" not in desk.ongoing:
        raise ValueError("Python had to start again; try once more")
    steps, told = desk.ongoing["exporting"]
    step = next(steps)
    if isinstance(step, tuple):
        return _made(desk, step, told)
    return desk.keeping("made", {"progress": f"Making the variants: {step:.0%}", "file": None})


HANDLERS: dict[str, Callable[..., Desk]] = {
    "scorm-make": _package,
    "bank-make": _questions,
    "bank-more": _more_questions,
}


def parts(desk: Desk) -> dict[str, dict[str, Any]]:
    choice: Choice = desk.ongoing["choice"]
    whole = replace(choice, step="")
    about = {
        "lab": "The lab has no score. Choose a lesson or a quiz above.",
        "lesson": f"“{whole.title}”: the whole lesson, scored by its closing questions.",
        "quiz": f"“{whole.title}”: this round, scored by its best attempt.",
    }[choice.kind]
    topic = "MLE versus MAP" if choice.kind == "lab" else whole.usual_title.removeprefix("Quiz: ")
    if choice.kind == "quiz" and (choice.questions or len(choice.topics) > 2):
        topic = "What the quiz above is on"
    return {
        "scorm-about": {"text": about},
        "scorm-fields": {"disabled": choice.kind == "lab"},
        "scorm-same": {"hidden": choice.kind != "quiz"},
        "scorm-site": {"placeholder": choice.site},
        "bank-scope": {"text": topic},
        "made": desk.ongoing.get("made", {}),
    }
