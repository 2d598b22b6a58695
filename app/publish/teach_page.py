"""The page for instructors."""

from collections.abc import Sequence
from typing import Any

from app.lab.desk import Desk
from app.lab.state import State
from app.lab.teach.page import present, start
from app.publish.assets import Assets
from app.publish.lessons.reading import CLOSING, Lesson
from app.publish.pages import page

ROOT = "../"


def catalogue(lessons: Sequence[Lesson]) -> dict[str, dict[str, Any]]:
    """As app.lab.teach.choice holds it."""
    return {
        lesson.slug: {
            "title": lesson.title,
            "part": lesson.part,
            "steps": {each.step.id: each.title for each in lesson.sections}
            | {CLOSING: "Check yourself"},
        }
        for lesson in lessons
    }


def teach_pages(assets: Assets, lessons: Sequence[Lesson]) -> dict[str, bytes]:
    listed = catalogue(lessons)
    shown = present(start(Desk(State()), "", ROOT, listed))
    # Only the browser knows the site's address.
    for name in ("embed-code", "student-link", "projector", "preview", "link"):
        del shown.parts[name]
    html = page(
        "teach.html",
        assets,
        shown,
        root=ROOT,
        script="teach.js",
        sheets=["teach", "scorm"],
        config={
            "session": "app.lab.teach.page",
            "needs": assets.bundle_names.index("teach") + 1,
            "bokeh": None,
            "lessons": listed,
        },
        here="teach/",
    )
    return {"teach/index.html": html}
