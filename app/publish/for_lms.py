"""The commands that write a file for an LMS: a SCORM package, or questions to import."""

import hashlib
import re
from argparse import Namespace
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path

from app.lab.quiz import rounds
from app.lab.quiz.bank import bank
from app.lab.quiz.topics import TOPICS
from app.lab.teach import banks
from app.lab.teach.choice import Choice
from app.lab.teach.scorm.package import LAUNCHER, Package
from app.lab.teach.scorm_cards import families_of, file_size
from app.publish.assets import WEB
from app.publish.downloads import CACHE

# An empty file for each that was written, named for its hash.
WRITTEN = CACHE / "written"


def _check_known(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            near = get_close_matches(name, known) or known
            raise ValueError(f"there is no {what} “{name[:40]}”. Try one of: {', '.join(near)}")


def _quiz(options: Namespace) -> Choice:
    topics = TOPICS if options.topics == ["all"] else options.topics
    questions, seed = tuple(options.questions), 1
    if options.link is not None:
        try:
            # Whatever follows `end` is no part of the round.
            round, _ = rounds.read(re.sub("&end&.*", "&end", options.link.split("#")[-1]))
        except ValueError as cause:
            raise ValueError(f"the link could not be read: {cause}") from None
        questions, seed = round.families, round.seed
    seed = seed if options.seed is None else options.seed
    _check_known("topic", topics, TOPICS)
    _check_known("question", questions, bank())
    if not 0 <= seed < rounds.SEEDS:
        raise ValueError(f"a seed is a whole number from 0 to {rounds.SEEDS - 1}")
    name = getattr(options, "title", "")
    return Choice(kind="quiz", topics=frozenset(topics), questions=questions, seed=seed, name=name)


def _lesson(options: Namespace) -> Choice:
    from app.publish.lessons.course import course

    lessons = {lesson.slug: {"title": lesson.title} for lesson in course(options.content)}
    _check_known("lesson", [options.lesson], lessons)
    return Choice(kind="lesson", lessons=lessons, lesson=options.lesson, name=options.title)


def _package(options: Namespace) -> tuple[str, bytes]:
    package = Package(
        _quiz(options) if options.kind == "quiz" else _lesson(options),
        options.site,
        options.pass_mark,
        getattr(options, "same_numbers", False),
        options.allow_local,
    )
    if options.site is not None:
        return package.name, package.zipped({LAUNCHER: (WEB / "js" / LAUNCHER).read_bytes()})
    from app.publish.site import site_files

    return package.name, package.zipped(site_files(getattr(options, "content", None)))


def _questions(options: Namespace) -> tuple[str, bytes]:
    families = families_of(_quiz(options))
    # Not a class link's seed, which the students have.
    seed = banks.fresh_seed() if options.seed is None else options.seed
    made = banks.export(options.form, families, options.variants, seed)
    print(f"To make it again, use --seed {seed}. Keep that private: it gives the answers.")
    if drawn := sorted(set(families) - set(banks.exportable(families))):
        print(f"Left out, since they are answered on a plot: {', '.join(drawn)}")
    return made


def _mark(content: bytes) -> Path:
    return WRITTEN / hashlib.sha256(content).hexdigest()


def write(options: Namespace) -> None:
    name, content = (_package if options.command == "scorm" else _questions)(options)
    out: Path = options.out
    path = out / name if out.is_dir() or not out.suffix else out
    old = path.read_bytes() if path.exists() else content
    if old != content and not _mark(old).exists():
        raise ValueError(
            f"{path} was not written by this command, or was edited since. "
            "Move it, or write elsewhere with --out."
        )
    for folder in (WRITTEN, path.parent):
        folder.mkdir(parents=True, exist_ok=True)
    _mark(content).touch()
    path.write_bytes(content)
    print(f"Wrote {path} ({file_size(len(content))})")
