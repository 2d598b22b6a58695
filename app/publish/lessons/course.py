"""The lessons in their order, and the glossary of their symbols."""

from functools import cache
from pathlib import Path

import yaml
from markupsafe import escape

from app.publish.lessons.reading import Lesson, Section, read

CONTENT = Path(__file__).parents[2] / "content"
GLOSSARY: dict[str, str] = yaml.safe_load((CONTENT / "glossary.yaml").read_text(encoding="utf-8"))


@cache
def built_in() -> tuple[Lesson, ...]:
    return tuple(map(read, sorted(CONTENT.glob("lessons/*.md"))))


def course(content: Path | None = None) -> list[Lesson]:
    """An instructor's lesson with the name of a built-in one takes its place."""
    own = []
    if content is not None:
        paths = [path for path in sorted(content.glob("*.md")) if path.stem.lower() != "readme"]
        if not paths:
            raise ValueError(f"{content} holds no lesson: no file there ends in .md")
        own = list(map(read, paths))
    lessons = {lesson.slug: lesson for lesson in (*built_in(), *own)}
    return sorted(lessons.values(), key=lambda lesson: lesson.order)


def meanings(lesson: Lesson, section: Section) -> dict[str, str]:
    """Each symbol of a step that the lesson or the glossary explains, with its meaning as HTML."""
    known = {symbol: str(escape(text)) for symbol, text in GLOSSARY.items()} | lesson.symbols
    return {s: known[s] for s in sorted(section.symbols, key=str.swapcase) if s in known}
