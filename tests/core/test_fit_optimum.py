"""Every pair reaches the optimum that independent solvers find."""

import numpy as np
import pytest
from scipy import optimize

import core
from tests.core import exact_linear, peers_linear
from tests.core.cases_linear import Case, harsh_case, objective, prior_named, random_case


def test_convex_pairs_never_trail_the_peers(full):
    cases = {seed: random_case(seed) for seed in range(500 if full else 60) if seed % 4 < 2}
    behind = [
        s for s, c in cases.items() if not peers_linear.shortfall(c) <= peers_linear.TOLERANCE
    ]
    assert behind == []


def test_heavy_tails_match_a_fifty_start_search_in_99_of_100(full):
    cases = {seed: random_case(seed) for seed in range(500 if full else 24) if seed % 4 >= 2}
    behind = [
        s for s, c in cases.items() if not peers_linear.shortfall(c) <= peers_linear.TOLERANCE
    ]
    assert len(behind) <= len(cases) // 100, behind


def assert_exact_optimum(case):
    fit, probes = case.fit(), np.linspace(case.x.min(axis=0), case.x.max(axis=0), 7)
    least, curve, _ = exact_linear.optimum(case, fit.scale, probes)
    value = fit.noise.loss(fit.residuals / fit.scale).sum()
    if fit.prior:
        value += fit.prior.penalty(fit.prior_weights[fit.penalized]).sum()
    assert value == pytest.approx(least, rel=1e-7, abs=1e-9)
    if not fit.tie_steps:
        size = max(np.abs(curve).max(), np.abs(case.y).max())
        np.testing.assert_allclose(fit.predict(probes), curve, atol=1e-5 * size)


SPREADS = {
    "years": 1950 + 70 * np.linspace(0, 1, 18) ** 1.2,
    "one far point": np.append(np.linspace(7, 900, 17), 45_000),
    "five distinct values": np.resize([0.0, 25, 50, 75, 100], 18),
}


@pytest.mark.parametrize("spread", SPREADS)
@pytest.mark.parametrize(
    ("noise", "prior", "gamma"),
    [
        (core.GaussianNoise(0.2), "gaussian", 1e-8),
        (core.GaussianNoise(0.2), "gaussian", 1e8),
        (core.GaussianNoise(0.2), "laplace", 1.0),
        (core.LaplaceNoise(0.2), "gaussian", 1.0),
        (core.LaplaceNoise(0.2), "laplace", 1e-4),
    ],
)
def test_prior_on_raw_powers_matches_exact_arithmetic(spread, noise, prior, gamma):
    y = np.sin(np.arange(18.0))
    basis = core.Polynomial(12)
    assert_exact_optimum(Case(SPREADS[spread], y, basis, noise, prior_named(prior, gamma)))


@pytest.mark.parametrize("noise", [core.GaussianNoise(0.3), core.LaplaceNoise(0.3)])
@pytest.mark.parametrize("prior", ["gaussian", "laplace"])
@pytest.mark.parametrize("standardize", [False, True])
def test_cross_terms_of_a_year_and_a_switch_match_exact_arithmetic(noise, prior, standardize):
    t = np.random.default_rng(4).normal(size=(14, 2))
    x, y = np.column_stack((2000 + t[:, 0], t[:, 1] > 0)), np.sin(t).sum(axis=1)
    assert_exact_optimum(Case(x, y, core.Polynomial(3), noise, prior_named(prior, 9), standardize))


def test_harsh_convex_polynomials_match_exact_arithmetic(full):
    checked = 0
    for seed in range(800 if full else 40):
        case = harsh_case(seed)
        convex = peers_linear.is_convex(case) and isinstance(case.basis, core.Polynomial)
        if convex and case.noise.scale is not None:
            assert_exact_optimum(case)
            checked += 1
    assert checked >= 5


@pytest.mark.parametrize("p", [1, 1.05, 1.5, 2])
@pytest.mark.parametrize("q", [1, 1.05, 1.5, 2])
@pytest.mark.parametrize("points", [4, 25])
def test_general_norms_match_a_constrained_scipy_solve(p, q, points):
    rng = np.random.default_rng(3)
    x, y, lam = rng.normal(size=(points, 5)), rng.standard_t(2, points), 1.5
    design = core.Polynomial(1).design(x)

    def value(w):
        return (np.abs(y - design @ w) ** p).sum() + lam * (np.abs(w[1:]) ** q).sum()

    # Smooth in w and in bounds t on each residual and each penalised weight.
    rows, goals = np.vstack((design, np.eye(6)[1:])), np.r_[y, np.zeros(5)]
    powers, prices = np.repeat([p, q], [points, 5]), np.repeat([1, lam], [points, 5])
    sides = np.block([[rows, np.eye(len(rows))], [-rows, np.eye(len(rows))]])
    peer = optimize.minimize(
        lambda v: prices @ np.abs(v[6:]) ** powers,
        np.r_[np.zeros(6), np.abs(goals) + 1],
        method="SLSQP",
        constraints=optimize.LinearConstraint(sides, np.r_[goals, -goals]),
        options={"ftol": 1e-13, "maxiter": 500},
    ).x[:6]
    fit = core.fit_norms(x, y, p=p, q=q, lam=lam)
    assert value(peer) * (1 - 1e-4) <= value(fit.weights) <= value(peer) * (1 + 1e-10)
    assert "not_converged" not in [note.kind for note in fit.notes]
    if q == 1 and not fit.notes:
        assert ((fit.weights == 0) == (np.abs(peer) < 1e-7))[1:].all()


@pytest.mark.parametrize("noise", [core.GaussianNoise, core.LaplaceNoise])
def test_joint_mode_is_the_best_over_every_fixed_scale(noise):
    """A steep line under a tight prior is either real or all noise, and both are maxima."""
    x = np.linspace(-1, 1, 12)
    case = Case(
        x, 8 * x + 0.05 * np.sin(40 * x), core.Polynomial(1), noise(), core.GaussianPrior(1)
    )
    fit = case.fit()
    profile = np.array([objective(case.fit(noise=noise(s))) for s in np.geomspace(0.01, 20, 300)])
    dips = profile[1:-1][(profile[1:-1] < profile[:-2]) & (profile[1:-1] < profile[2:])]
    assert objective(fit) <= profile.min()
    assert [note.kind for note in fit.notes] == ["other_maximum"]
    found = [objective(top) for top in (fit, *fit.alternatives)]
    np.testing.assert_allclose(found[:2], sorted(dips)[:2], atol=0.01)


@pytest.mark.parametrize("noise", [core.LaplaceNoise(), core.CauchyNoise(1.0)])
def test_many_points_with_ties_and_a_lone_witness_reach_the_optimum(noise):
    """Whole numbers make thousands of ties, and one point alone determines the last weight."""
    rng = np.random.default_rng(5)
    x = np.column_stack((rng.integers(0, 5, (4000, 2)), np.arange(4000) == 1234))
    y = x @ [1, 2, 500] + np.round(rng.standard_t(2, 4000))
    fit = core.fit(x, y, noise=noise)
    design = fit.features(x)
    assert abs(fit.residuals[1234]) < 1e-6
    if isinstance(noise, core.LaplaceNoise):
        dual = optimize.linprog(-y, A_eq=design.T, b_eq=np.zeros(4), bounds=(-1, 1))
        assert np.abs(y - design @ fit.weights).sum() == pytest.approx(-dual.fun, rel=1e-12)
    else:
        np.testing.assert_allclose(noise.influence(fit.residuals) @ design, 0, atol=1e-6)
        np.testing.assert_allclose(fit.weights[:3], [0, 1, 2], atol=0.1)
