"""The small regression app that `panel convert` turns into the stock page."""

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

pn.extension()
x = np.linspace(-1, 1, 12)
y = np.sin(np.pi * x) + 0.3 * np.cos(40 * x)
grid = np.linspace(-1, 1, 200)
curve = ColumnDataSource({"x": grid, "y": 0 * grid})
plot = figure(width=600, height=400)
plot.scatter(x, y)
plot.line("x", "y", source=curve)
degree = pn.widgets.IntSlider(label="Degree", start=0, end=9, value=3)
status = pn.pane.Str()


def refit(*_):
    weights = np.linalg.lstsq(np.vander(x, degree.value + 1), y)[0]
    curve.data = {"x": grid, "y": np.polyval(weights, grid)}
    status.object = f"fitted degree {degree.value}"


degree.param.watch(refit, "value")
refit()
pn.Column(degree, status, plot).servable()
