"""One σ per point, drawn as bars whose ends can be dragged."""

import numpy as np

from app.lab import points
from app.lab.notation import exact, rounded
from app.lab.picture import NO_OVERLAY, Dots, Handle, Line, Overlay, Pointer, segments
from app.lab.scene import Scene
from app.lab.state import Changes, State

MOST_BARS = 300
# Of the plot's height: a shorter bar's ends could not be told from its point and dragged again.
SHORTEST = 0.035


def error_bars(scene: Scene) -> Overlay:
    state = scene.state
    if not state.error_bars or not len(state.x):
        return NO_OVERLAY
    index, sigmas = points.drawn_points(len(state.x), MOST_BARS), points.errors(state)
    x, y, sigma = state.x[index], state.y[index], sigmas[index]
    # Each end has a grip, kept clear of its point and inside the plot.
    reach, margin = np.maximum(sigma, SHORTEST * scene.y_axis.span), 0.01 * scene.y_axis.span
    grip_x = np.tile(x, 2)
    grip_y = np.clip(np.append(y + reach, y - reach), state.y_min + margin, state.y_max - margin)

    def pull(_: State, pointer: Pointer) -> Changes:
        across = (grip_x - pointer.start_x) / scene.x_axis.span
        at = np.hypot(across, (grip_y - pointer.start_y) / scene.y_axis.span).argmin() % len(x)
        if pointer.y == pointer.start_y:
            return {}
        stretched = sigmas.copy()
        stretched[index[at]] = rounded(max(abs(pointer.y - y[at]), margin / 5), 3)
        return {"errors": stretched}

    def name(at: int) -> str:
        return f"{'Top' if at < len(x) else 'Bottom'} of a bar with σ {exact(sigma[at % len(x)])}"

    return Overlay(
        over=[
            Line(
                *segments(x, y - sigma, x, y + sigma),
                "data",
                width=1.5,
                alpha=0.7,
                name="Error bars",
            ),
            Dots(grip_x, grip_y, "muted", 6, shape="square", hollow=True, name="Grips of the bars"),
        ],
        handles=[Handle(grip_x, grip_y, pull, name)],
    )
