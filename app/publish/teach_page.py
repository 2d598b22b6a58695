"""The page for instructors."""

from collections.abc import Sequence

from app.publish.assets import Assets
from app.publish.lessons.reading import Lesson


def teach_pages(assets: Assets, lessons: Sequence[Lesson]) -> dict[str, bytes]:
    return {}
