"""The page of each lesson, and their index."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from markupsafe import Markup

from app.lab import link, svg
from app.lab.companion import PANELS
from app.lab.desk import Desk
from app.lab.lessons import showing
from app.lab.lessons.closing import ROOT
from app.lab.lessons.step import Step
from app.lab.scene import Scene
from app.publish.assets import Assets
from app.publish.lessons.course import meanings
from app.publish.lessons.reading import CLOSING, Lesson
from app.publish.pages import page, plain_page


def _lab_link(lesson: Lesson) -> str:
    """The last set-up that the lab can show as the lesson did."""
    steps = [section.step for section in lesson.sections]
    state = showing.solved(next((s for s in reversed(steps) if not s.exhibit), steps[-1])).state
    return f"{ROOT}#{link.write(state)}"


def _lesson_page(assets: Assets, lesson: Lesson, number: int, following: Lesson | None) -> bytes:
    steps: list[Step] = [section.step for section in lesson.sections]
    state = steps[0].state()
    shown = showing.present(steps[0], Desk(state), Scene(state))
    # The page has the picture; the state and result would only make its text wait.
    del shown.parts["state"], shown.parts["result"], shown.parts["lesson"]
    return page(
        "lesson.html",
        assets,
        shown,
        root=ROOT,
        script="lesson.js",
        sheets=["lab", "views", "quiz", "round", "lesson"],
        config={
            "session": "app.lab.lessons.assigned",
            "bundles": assets.config(ROOT)["bundles"][: assets.bundle_names.index("teach")],
            "needs": assets.bundle_names.index("more") + 1,
            "opening": steps[0].id,
        },
        lesson=lesson,
        here=None,
        number=number,
        following=following,
        closing=CLOSING,
        script_of_lesson={"steps": list(map(asdict, steps)), "questions": lesson.questions},
        meanings=meanings,
        lab_link=_lab_link(lesson),
        panels=PANELS,
        picture=Markup(svg.drawing_area(shown.pictures["plot"])),
    )


def lesson_pages(assets: Assets, lessons: Sequence[Lesson]) -> dict[str, bytes]:
    pages = {
        f"lessons/{lesson.slug}/index.html": _lesson_page(assets, lesson, at + 1, following)
        for at, (lesson, following) in enumerate(zip(lessons, [*lessons[1:], None], strict=True))
    }
    numbered = enumerate(lessons, 1)
    parts = [(part, list(each)) for part, each in groupby(numbered, lambda pair: pair[1].part)]
    pages["lessons/index.html"] = plain_page(
        "course.html",
        assets,
        "../",
        ["course"],
        parts=parts,
        closing=CLOSING,
        here="lessons/",
        entry=f"../{assets.paths['course.js']}",
    )
    return pages
