"""Names set directly beside the curves of the data plot."""

from collections.abc import Iterator, Mapping

import numpy as np

from app.lab.kinds import Array
from app.lab.picture import Label
from app.lab.scene import Scene

# Of the plot's height: with this much room, more is no better.
ROOM = 0.12
FEW_POINTS = 40


def curve_labels(scene: Scene, curves: Mapping[str, tuple[str, Array]]) -> Iterator[Label]:
    """Each text beside its (role, curve), where that is level and clear of everything else."""
    heights = {
        text: scene.y_axis.fraction(curve).clip(-9, 9) for text, (_, curve) in curves.items()
    }
    across = np.arange(len(scene.grid)) / (len(scene.grid) - 1)
    appeal, central = across / 50 - _nearness_to_points(scene, across), np.abs(across - 0.5) < 0.4
    for text, (role, curve) in curves.items():
        v = heights[text]
        in_view = (np.abs(v - 0.5) < 0.4) & central
        if not in_view.any():
            continue
        gaps = np.array([v - other for name, other in heights.items() if name != text] or [v + 9])
        gap = gaps[np.abs(gaps).argmin(axis=0), np.arange(len(v))]
        slope = _known(np.concatenate([v[1:] - v[:-1], [0]]) / across[1] / 2)
        merit = np.minimum(np.abs(gap), ROOM) - np.abs(slope) / 12 + appeal
        at = int(np.where(in_view, _known(merit), -np.inf).argmax())
        side = 1 if gap[at] > 1e-3 or (gap[at] > -1e-3 and text == min(curves)) else -1
        away = side * np.array([-slope[at] * 26, 17]) / np.hypot(slope[at], 1)
        yield Label(scene.grid[at], curve[at], text, role, offset=(away[0], away[1]), bold=True)


def _known(values: Array) -> Array:
    return np.where(np.isnan(values), 0.0, values)


def _nearness_to_points(scene: Scene, across: Array) -> Array | float:
    if not 0 < len(scene.state.x) <= FEW_POINTS:
        return 0.0
    distance = np.abs(across[:, None] - scene.x_axis.fraction(scene.state.x)).min(axis=1)
    return np.asarray(1.5 * np.maximum(0.06 - distance, 0))
