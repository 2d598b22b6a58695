"""What is carried from frame to frame, to save time, never shows in a result."""

import numpy as np
import pytest

import core
from app.lab.wire import encode
from tests.support.desk import Page


@pytest.mark.parametrize(
    ("noise", "prior", "view"),
    [
        ("gaussian", "power", "weights"),
        ("laplace", "laplace", "loss"),
        ("cauchy", "gaussian", "algebra"),
    ],
)
def test_after_any_drags_the_page_is_that_of_its_state_alone(noise, prior, view):
    page = Page(noise=noise, prior=prior, view=view, basis="radial", bumps=4)
    at = page.place_of(3)
    page.batch({"type": "grab", **at}, {"type": "move", "u": at["u"] + 0.01, "v": 0.8})
    for name in ("width", "gamma", "sigma"):
        page.send("widget", name=name, position=page.shown[name]["value"] + 0.2, held=True)
    page.batch({"type": "release"}, {"type": "select", "step": 0})
    fresh = Page(**page.state.values())
    for name in ("plot", "result", "scores", "remarks", "caption"):
        assert encode(page.shown[name]) == encode(fresh.shown[name]), name


@pytest.mark.parametrize("noise", [core.GaussianNoise(), core.LaplaceNoise()])
@pytest.mark.parametrize("degree", [2, 11])
def test_the_estimate_beside_a_set_sigma_is_the_joint_mle(noise, degree):
    page = Page(noise="gaussian" if noise.power == 2 else "laplace", degree=degree, sigma=0.7)
    joint = core.fit(page.state.x, page.state.y, core.Polynomial(degree), noise)
    np.testing.assert_allclose(page.session._scene.estimated_scale, joint.scale, rtol=1e-10)
