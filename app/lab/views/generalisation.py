"""The Generalisation view: how the fit does on points that it has not seen."""

from app.lab.generator.sample import known_world
from app.lab.scene import Scene
from app.lab.sheet import Sheet
from app.lab.views import error_curves, growth, resamples, sweeping


def show(scene: Scene) -> Sheet:
    state = scene.state
    needs_truth = state.generalisation_picture in ("resample", "growth")
    world = known_world(state) if needs_truth else None
    if needs_truth and world is None:
        return sweeping.offer(
            "This needs the true curve, which is known only for generated points.",
            "Replace the points with generated ones",
            truth="wave" if state.truth == "none" else state.truth,
        )
    if not scene.fits:
        return sweeping.nothing_fitted(scene)
    if world and state.generalisation_picture == "growth":
        return growth.show(scene, world)
    if world:
        return resamples.show(scene, world)
    if state.generalisation_picture == "penalty":
        return error_curves.by_penalty(scene)
    return error_curves.by_size(scene)
