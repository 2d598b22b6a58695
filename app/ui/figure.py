"""The Bokeh figure that draws any picture. The bridge fills its named sources and axes."""

from typing import Any

from bokeh.core.properties import field, value
from bokeh.models import (
    ColumnDataSource,
    FixedTicker,
    Grid,
    LinearAxis,
    MultiLine,
    Patches,
    Plot,
    Quad,
    Range1d,
    Scatter,
    Text,
)

from app.lab import svg
from app.lab.axes import Axis
from app.lab.layers import layers
from app.lab.picture import Picture

FONT = "Inter, system-ui, sans-serif"


def _glyphs() -> dict[str, Any]:
    return {
        "areas": Patches(xs="u", ys="v", fill_color="role", fill_alpha="alpha", line_color=None),
        # The page works out the far side, since it depends on the shape of the plot.
        "squares": Quad(
            left="u",
            right="far",
            top="v",
            bottom="to",
            fill_color="role",
            fill_alpha="alpha",
            line_color="role",
            line_alpha=0.45,
        ),
        "lines": MultiLine(
            xs="u",
            ys="v",
            line_color="role",
            line_alpha="alpha",
            line_width="width",
            line_dash=field("dash"),
            line_join="round",
        ),
        "dots": Scatter(
            x="u",
            y="v",
            size="size",
            marker="shape",
            fill_color="fill",
            fill_alpha="alpha",
            line_color="edge",
            line_alpha="alpha",
            line_width=1.5,
            name="dotting",
        ),
        "labels": Text(
            x="u",
            y="v",
            text="text",
            x_offset="dx",
            y_offset="dy",
            text_color="role",
            text_align=field("align"),
            text_baseline="middle",
            text_font=value(FONT),
            text_font_size="13px",
            text_font_style=field("style"),
            name="lettering",
            background_fill_alpha=0.75,
            border_radius=4,
            padding=(2, 0),
        ),
    }


def figure() -> Plot:
    plot = Plot(
        name="figure",
        x_range=Range1d(0, 1),
        y_range=Range1d(0, 1),
        sizing_mode="stretch_both",
        toolbar_location=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        min_border_left=svg.LEFT,
        min_border_right=svg.RIGHT,
        min_border_top=svg.TOP,
        min_border_bottom=svg.BOTTOM,
    )
    for dimension, (name, side) in enumerate((("x_axis", "below"), ("y_axis", "left"))):
        ticker = FixedTicker(ticks=[])
        axis = LinearAxis(
            name=name,
            ticker=ticker,
            # A canvas of their own, which is left alone while only the marks move.
            level="overlay",
            axis_line_color=None,
            major_tick_line_color=None,
            major_tick_out=2,
            minor_tick_line_color=None,
            major_label_text_font=FONT,
            major_label_text_font_size="12px",
            axis_label_text_font=FONT,
            axis_label_text_font_size="12px",
            axis_label_text_font_style="normal",
            axis_label_standoff=4,
        )
        plot.add_layout(axis, side)
        plot.add_layout(Grid(name=f"{name}_grid", dimension=dimension, ticker=ticker))
    blank = layers(Picture(Axis(0, 1), Axis(0, 1), []))
    blank["squares"]["far"] = []
    for name, glyph in _glyphs().items():
        plot.add_glyph(ColumnDataSource({column: [] for column in blank[name]}, name=name), glyph)
    return plot
