"""What a view holds still during a drag: its axes, and whatever else must not jump."""

from collections.abc import Callable, Hashable

from app.lab.scene import Scene


def steady[T](scene: Scene, purpose: str, subject: Hashable, compute: Callable[[], T]) -> T:
    """`compute()` at rest. Mid-drag, its value from before the drag, if about the same subject."""
    now = [] if scene.focus.dragging else [(subject, compute())]
    # A sweep is what a scene carries over; under a new key it is kept only when nothing is dragged.
    kept = scene.sweep(purpose, object(), lambda: iter(now)).found
    return kept[0][1] if kept and kept[0][0] == subject else compute()
