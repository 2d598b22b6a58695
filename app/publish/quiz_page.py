"""The quiz page."""

from collections.abc import Iterable
from dataclasses import replace

from markupsafe import Markup

from app.lab import svg
from app.lab.data_plot import data_plot
from app.lab.examples import opening_state
from app.lab.quiz.page import present
from app.lab.quiz.progress import LARGEST_FILE
from app.lab.quiz.sitting import Sitting
from app.lab.quiz.topics import TOPICS
from app.lab.scene import Scene
from app.publish.assets import Assets
from app.publish.pages import page

ROOT = "../"


def _emblem() -> Markup:
    """The lab's opening fit, without its axes."""
    picture = data_plot(Scene(replace(opening_state(), show_densities=False)))
    x, y = (replace(axis, label="", named=()) for axis in (picture.x, picture.y))
    return Markup(svg.drawing_area(replace(picture, x=x, y=y)))


def quiz_page(assets: Assets, built: Iterable[str]) -> bytes:
    """`built` holds the paths of the site's other files: it links only to lessons among them."""
    paths = set(built)
    return page(
        "quiz.html",
        assets,
        present(Sitting()),
        root=ROOT,
        script="quiz.js",
        sheets=["quiz", "round"],
        config={
            "session": "app.lab.quiz.assigned",
            "bundles": assets.config(ROOT)["bundles"][: assets.bundle_names.index("teach")],
            "needs": assets.bundle_names.index("quiz") + 1,
            "lessons": [slug for slug in TOPICS if f"lessons/{slug}/index.html" in paths],
            "largestFile": LARGEST_FILE,
        },
        here="quiz/",
        emblem=_emblem(),
    )
