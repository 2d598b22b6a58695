"""`python -m app.publish.reference` writes the pages of docs/ that restate the source."""

import json
from pathlib import Path

import numpy as np

from app.lab.state import CONTROLS, State
from app.publish.lessons.course import course

_SETTINGS = """\
# Settings

Every name that `lab.getState()`, `lab.setState()` and a [link](lab.md#links) can hold.
`python -m app.publish.reference` writes this page from `app/lab/settings/`.

| Name | Takes | Default | Meaning |
|---|---|---|---|
"""
_TEACHING = """\
# Teaching with the lessons

Each lesson is at `lessons/SLUG/`, and each step has a link of its own, so you can open any one on
the projector; the type grows with the window. A step asks for a prediction or a change, notices
it, and then explains. "Show me" does the task, and printing gives all of the text.

- For a lecture, choose a lesson or set up the lab on the site's **Teach** page, and open it in
  projector mode, which has larger type and marks. [embedding.md](embedding.md) covers that page.
- For homework, link to a lesson or to a [class round of the quiz](quiz.md).
- To add lessons, data or questions, see [writing-lessons.md](writing-lessons.md).
- A finished step is kept in the student's browser alone, under the key
  `likelihood-lab/lessons/v1/SLUG/STEP`. Closing questions count towards the quiz's progress.

`python -m app.publish.reference` writes this page from the lessons.

| Lesson | Aim | Steps | To discuss |
|---|---|---|---|
"""


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def settings_page() -> str:
    rows = []
    for name, default in State().values().items():
        control = CONTROLS[name]
        spelled = json.dumps(np.asarray(default).tolist(), ensure_ascii=False)
        rows.append(_row(f"`{name}`", control.kind.describe(), f"`{spelled}`", control.help))
    return _SETTINGS + "".join(rows)


def teaching_page() -> str:
    rows = []
    for number, lesson in enumerate(course(), 1):
        steps = "; ".join(section.title for section in lesson.sections)
        rows.append(
            _row(f"{number}. {lesson.title} (`{lesson.slug}`)", lesson.aim, steps, lesson.discuss)
        )
    return _TEACHING + "".join(rows)


PAGES = {"settings.md": settings_page, "teaching.md": teaching_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (Path(__file__).parents[2] / "docs" / name).write_text(page(), encoding="utf-8")
