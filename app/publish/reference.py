"""`python -m app.publish.reference` writes docs/settings.md from the table of controls."""

import json
from pathlib import Path

import numpy as np

from app.lab.state import CONTROLS, State

_HEAD = """\
# Settings

Every name that `lab.getState()`, `lab.setState()` and a [link](lab.md#links) can hold.
`python -m app.publish.reference` writes this page from `app/lab/settings/`.

| Name | Takes | Default | Meaning |
|---|---|---|---|
"""


def settings_page() -> str:
    rows = []
    for name, default in State().values().items():
        control = CONTROLS[name]
        spelled = json.dumps(np.asarray(default).tolist(), ensure_ascii=False)
        cells = (f"`{name}`", control.kind.describe(), f"`{spelled}`", control.help)
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n")
    return _HEAD + "".join(rows)


if __name__ == "__main__":
    (Path(__file__).parents[2] / "docs/settings.md").write_text(settings_page(), encoding="utf-8")
