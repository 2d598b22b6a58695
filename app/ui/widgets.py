"""A Panel widget for each control in the table."""

import panel as pn

from app.lab.controls import Control
from app.lab.kinds import Choice, Text, Whole
from app.lab.state import CONTROLS
from app.lab.widgets import ESTIMATE

# Fifty stops to a factor of ten.
LOG_STEP = 0.02


def _widget(control: Control) -> pn.widgets.Widget:
    """Values and ranges are placeholders, which the first frame replaces."""
    kind = control.kind
    if isinstance(kind, Choice):
        if control.widget == "menu":
            return pn.widgets.Select(options={text: name for name, text in kind.labels.items()})
        return pn.widgets.RadioBoxGroup(options=list(kind.labels.values()), inline=True)
    if isinstance(kind, Text):
        return pn.widgets.TextInput(max_length=kind.longest)
    if control.widget == "checkbox":
        return pn.widgets.Checkbox(label=control.label)
    if isinstance(kind, Whole):
        return pn.widgets.IntSlider(show_value=False, tooltips=False)
    return pn.widgets.FloatSlider(show_value=False, tooltips=False, step=LOG_STEP)


def widgets() -> dict[str, pn.widgets.Widget]:
    made = {name: _widget(control) for name, control in CONTROLS.items() if control.widget}
    made[ESTIMATE] = pn.widgets.Checkbox(label="Estimate σ")
    for widget in made.values():
        widget.param.update(margin=0, width=None, min_width=0, sizing_mode="stretch_width")
    return made
