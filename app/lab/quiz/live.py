"""Questions about the fit on screen. Each key is argued from theory, then confirmed by fitting.

Where the two disagree (another maximum, a weight stuck on a kink) the question is not asked.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from app.lab import points
from app.lab.data_plot import anonymous_order
from app.lab.mathml import math as formula
from app.lab.mathml import op, var, yours
from app.lab.notation import MAP, MLE, counted, exact, number
from app.lab.objective import lambda_formula, lambda_of, penalised_form
from app.lab.quiz import mistakes
from app.lab.quiz import situation as now
from app.lab.quiz.question import (
    Misconception,
    Numeric,
    OneChoice,
    Option,
    Pick,
    Predict,
    Question,
    Slip,
    Target,
)
from app.lab.quiz.situation import NONE, VISIBLE, NotNowError, start_over
from app.lab.readout import log_posterior
from app.lab.scene import Scene
from app.lab.state import Changes

MOST_REPEATED = 2000


def _options(key: str, wrong: Mapping[str, Misconception]) -> list[Option]:
    """`wrong` may hold the key too, so that one table serves every variant."""
    return [Option(key), *(Option(text, why) for text, why in wrong.items() if text != key)]


def which_curve(scene: Scene) -> Question:
    mle, posterior = now.both(scene)
    if not scene.one_input:
        raise start_over("With several inputs there are no curves to tell apart.")
    visible = now.gap_at_points(scene, mle, posterior) >= VISIBLE / 2
    if not (visible and mle.log_likelihood > posterior.log_likelihood):
        raise start_over("Both curves follow the points equally well here.")
    wanted, name = now.variant(scene, [("map", MAP), ("mle", MLE)])
    order = anonymous_order(scene)
    why = {role: None if role == wanted else mistakes.SWAPPED for role in order}
    return Question(
        f"One curve is the {MLE} and the other is the {MAP}. Which is the {name}?",
        Pick([Target(scene.grid, scene.curves[role], why[role]) for role in order]),
        f"The {MAP} gives up some fit to the points to keep its penalised weights near "
        f"{now.centre(scene)}: {now.size_name(scene)} is {number(now.size(scene, posterior))} "
        f"against the {MLE}’s {number(now.size(scene, mle))}.",
        ["Only one of the two cares about nothing but the points. Which follows them better?"],
        masks=frozenset({"curves", "weights", "scores"}),
        marks=now.spotlight(scene, wanted),
    )


def higher_likelihood(scene: Scene) -> Question:
    mle, posterior = now.both(scene)
    factor, more = now.variant(
        scene, [(0, True), (1 / 4, True), (0, False), (4, True), (1 / 4, False), (4, False)]
    )
    if factor:
        gamma = scene.state.gamma
        rival = now.what_if(scene, "what if", gamma=gamma * factor)
        ours, theirs = (f"The {MAP} with γ = {exact(each)}" for each in (gamma, gamma * factor))
        marks = now.ghost(scene, rival, f"γ = {exact(gamma * factor)}")
        reason = "The wider the prior, the less fit to the points is given up for it."
    else:
        rival, ours, theirs = mle, f"The {MAP}", f"The {MLE}"
        marks = [*now.misses(scene, posterior, "map"), *now.misses(scene, mle, "mle")]
        reason = f"The {MLE} is the fit that makes the points most likely."
    pairs = [(theirs, rival.log_likelihood), (ours, posterior.log_likelihood)]
    (free, high), (held, low) = pairs[:: -1 if 0 < factor < 1 else 1]
    if not (high > low and now.differ(high, low)):
        raise start_over("The likelihoods here are too close, or have several maxima.")
    wrong = dict.fromkeys((free, held), mistakes.PRIOR_HELPS_FIT)
    return Question(
        f"Under which fit are {now.the_points(scene)} {'more' if more else 'less'} likely?",
        OneChoice(_options(free if more else held, wrong | {"They are equal": mistakes.SAME_FIT})),
        f"{reason} {free} has a log-likelihood of {number(high, 4)}. {held} has {number(low, 4)}.",
        ["The likelihood looks only at the residuals.", "Which fit is freer to make them small?"],
        masks=frozenset({"scores"}),
        marks=marks,
    )


def higher_posterior(scene: Scene) -> Question:
    fits = now.both(scene)
    asked, with_data, key = now.variant(
        scene,
        [
            ("Multiply the likelihood by the prior. Which fit scores higher?", True, MAP),
            ("Add the loss and the penalty. Which fit has the larger total?", True, MLE),
            ("Leave the points aside. Whose weights does the prior find likelier?", False, MAP),
            ("Leave the loss aside. Which fit pays the larger penalty?", False, MLE),
        ],
    )
    of_mle, of_map = (
        log_posterior(scene, fit) - (0 if with_data else fit.log_likelihood) for fit in fits
    )
    if not (of_map > of_mle and now.differ(of_mle, of_map)):
        raise start_over("The two fits score too much alike here, or there are several maxima.")
    reason = (
        f"Likelihood × prior is the posterior, up to a constant, and the {MAP} is its peak; loss + "
        "penalty is minus its log. In logs the product is"
        if with_data
        else f"The {MAP} gives up likelihood only to gain prior, that is, to pay less penalty. "
        "The log-prior is"
    )
    wrong = dict.fromkeys((f"The {MLE}", f"The {MAP}"), mistakes.MLE_WINS_ALL)
    return Question(
        f"The prior has γ = {exact(scene.state.gamma)}. {asked}",
        OneChoice(_options(f"The {key}", wrong | {"They are equal": mistakes.SAME_FIT})),
        f"{reason} {number(of_map, 4)} for the {MAP} and {number(of_mle, 4)} for the {MLE}.",
        ["A penalty is minus a log-prior. Which fit was chosen with the prior in mind?"],
        masks=frozenset({"scores", "weights"}),
        marks=now.spotlight(scene, "map"),
    )


def halve_gamma(scene: Scene) -> Question:
    mle, posterior = now.both(scene)
    factor, of_map = now.variant(scene, [(0.5, True), (2, False), (2, True)] * 2 + [(0.5, False)])
    gamma, name = scene.state.gamma, now.size_name(scene)
    changed = now.what_if(scene, "what if", gamma=gamma * factor)
    before, after = now.size(scene, posterior), now.size(scene, changed)
    if before == 0:
        reason = f"The prior already holds every weight at {now.centre(scene)}."
        raise NotNowError(reason, "Widen it", {"gamma": gamma * 10})
    if not (after < 0.98 * before if factor < 1 else before < 0.98 * after):
        raise NotNowError("Changing γ barely matters here.", "Tighten it", {"gamma": gamma / 4})
    verb, done = ("Halve", "halved") if factor < 1 else ("Double", "doubled")
    story = (
        f"A {'narrower prior charges more' if factor < 1 else 'wider prior charges less'} for "
        f"every weight, so the {MAP}’s {name} goes from {number(before)} to {number(after)}."
    )
    if of_map:
        key, why = "It shrinks" if factor < 1 else "It grows", mistakes.GAMMA_AS_STRENGTH
        story += " A single weight may still go the other way."
    else:
        key, why = "It stays the same", mistakes.MLE_FEELS_PRIOR
        story += f" The {MLE} ignores the prior: its {name} stays {number(now.size(scene, mle))}."
    wrong = {"It shrinks": why, "It grows": why, "It stays the same": mistakes.ONLY_THE_MEAN}
    return Question(
        f"{verb} γ, from {exact(gamma)} to {exact(gamma * factor)}. What happens to {name} over "
        f"the {MAP if of_map else MLE}’s penalised weights?",
        Predict(_options(key, wrong), replace(scene.state, gamma=gamma * factor)),
        story,
        ["γ is the width of the prior.", "Find γ in the objective. Which fit has that term?"],
        masks=frozenset(() if of_map else {"scores"}),
        marks=now.ghost(scene, changed, f"γ {done}"),
    )


def double_sigma(scene: Scene) -> Question:
    mle, posterior = now.both(scene)
    state, sigma = scene.state, now.known_sigma(scene)
    by, gamma_by = now.variant(scene, [(2, 1), (2, 2), (0.5, 1), (2, 4), (0.5, 0.5)])
    changes: Changes = {"sigma": sigma * by, "gamma": state.gamma * gamma_by}
    loose = now.what_if(scene, "what if, no prior", **changes, prior="none")
    changed = now.what_if(scene, "what if", **changes)
    p = {"gaussian": 2, "laplace": 1}.get(state.noise)
    balance = by**p / gamma_by ** now.power(scene) if p else None
    for moves, old, new in ((p is None, mle, loose), (balance != 1, posterior, changed)):
        seen = now.gap(scene, old, new)
        if seen < VISIBLE / 4 if moves else seen > NONE:
            raise start_over("This change would move a curve too little to see.")
    if balance is None:
        key, why = "Both", mistakes.TAILS_ONLY_RESCALE
        story = (
            "Under heavy tails σ decides which points count as outliers. It changes the shape of "
            "the loss, so both fits move."
        )
    else:
        key = "Neither" if balance == 1 else f"Only the {MAP}"
        why = mistakes.BALANCE
        story = (
            f"For the {MLE}, σ only rescales the loss, whose minimum stays put. The penalty’s "
            f"weight against the loss is multiplied by {number(balance, trim=True)}, so the {MAP} "
            f"{'stays too' if balance == 1 else 'moves'}."
        )
    mle_moves = why if p is None else mistakes.SIGMA_MOVES_MLE
    wrong = {
        f"Only the {MLE}": mistakes.MAP_IGNORES_NOISE,
        f"Only the {MAP}": why,
        "Both": mle_moves,
        "Neither": why,
    }
    also = f", and γ from {exact(state.gamma)} to {exact(changes['gamma'])}" * (gamma_by != 1)
    return Question(
        f"Change σ from {exact(sigma)} to {exact(sigma * by)}{also}. Which fits move?",
        Predict(_options(key, wrong), replace(state, **changes)),
        story,
        [
            "Multiplying a whole objective by a number does not move its minimum.",
            "What happens to the loss alone? And to the loss against the penalty?",
        ],
        masks=frozenset({"lambda"}),
        marks=now.ghost(scene, changed, "MAP afterwards"),
    )


def repeat_data(scene: Scene) -> Question:
    _, posterior = now.both(scene)
    state = scene.state
    if len(state.x) > MOST_REPEATED:
        raise start_over("There are too many points here to repeat.")
    times, narrower = now.variant(scene, [(4, 1), (4, 2), (2, 4), (4, 4), (9, 3), (2, 2), (2, 3)])
    rows = np.tile(np.arange(len(state.x)), times)
    changes: Changes = {**points.taken(state, rows), "gamma": state.gamma / narrower}
    more = now.what_if(scene, "what if", **changes)
    before, after = posterior.log_likelihood, more.log_likelihood / times
    penalty = narrower ** now.power(scene)
    if penalty == times:
        key, confirmed = "Just as now", now.gap(scene, posterior, more) <= NONE
    else:
        key = "Better than now" if times > penalty else "Worse than now"
        confirmed = (after - before) * np.sign(times - penalty) > 0.01 and now.differ(before, after)
    if not confirmed:
        raise start_over("Repeating these points would change too little to see.")
    prior = "with the same prior"
    if narrower > 1:
        prior = f"and γ were divided by {narrower}"
    why = mistakes.DATA_AGAINST_PRIOR
    same = why if narrower > 1 else mistakes.REPEATS_SAY_NOTHING
    counts = "once" if penalty == 1 else f"{number(penalty, trim=True)} times"
    return Question(
        f"Suppose each of {now.the_points(scene)} were observed {times} times over, {prior}. "
        f"How well would the {MAP} then fit them?",
        Predict(
            _options(key, {"Better than now": why, "Worse than now": why, "Just as now": same}),
            replace(state, **changes),
        ),
        f"The loss counts {times} times and the penalty {counts}. On the original points the "
        f"{MAP}’s log-likelihood "
        + (
            f"stays at {number(before, 4)}."
            if penalty == times
            else f"goes from {number(before, 4)} to {number(after, 4)}."
        ),
        ["The loss is a sum over the points.", "By what factor does each of the two terms grow?"],
        marks=now.ghost(scene, more, f"MAP, {times}× the data"),
    )


def find_lambda(scene: Scene) -> Question:
    now.both(scene)
    state, sigma = scene.state, now.known_sigma(scene)
    value, symbols, gamma = lambda_of(scene), lambda_formula(state), state.gamma
    if not value or symbols is None:
        pair = {"noise": "gaussian", "prior": "laplace" if state.prior == "laplace" else "gaussian"}
        raise NotNowError("This noise and prior have no λ.", "Use a pair that has", pair)
    slips = [Slip(1 / value, mistakes.UPSIDE_DOWN)]
    if state.prior == "gaussian":
        slips += [Slip(s, mistakes.NO_SQUARES) for s in (sigma / gamma, sigma**2 / gamma)]
    else:
        slips.append(Slip((sigma / gamma) ** 2, mistakes.ALWAYS_RIDGE))
    if state.noise == "gaussian":
        slips += [Slip(s, mistakes.LOST_TWO) for s in (value / 2, value * 2)]
    worked = lambda_formula(state, yours(sigma, 13), yours(gamma, 13)) or ""
    return Question(
        f"With σ = {exact(sigma)} and γ = {exact(gamma)}, the {MAP} minimises "
        f"{penalised_form(state)}. What is λ?",
        Numeric(value, slips, label="λ ="),
        "Scale the objective until the loss stands alone: "
        f"{formula(var('λ'), op('='), symbols, op('='), worked, op('='), yours(value))}. "
        "More noise or a narrower prior both raise it.",
        [
            "Write down minus the log-likelihood plus minus the log-prior.",
            f"Multiply both terms by {'2σ²' if state.noise == 'gaussian' else 'σ'}.",
        ],
        masks=frozenset({"lambda"}),
        marks=now.spotlight(scene, "map"),
    )


def exact_zeros(scene: Scene) -> Question:
    mle, posterior = now.both(scene)
    fits = {p: now.what_if(scene, f"what if {p}", prior=p) for p in ("gaussian", "laplace")}
    zeros = {p: int((now.offsets(scene, fit) == 0).sum()) for p, fit in fits.items()}
    shrunk = all(
        now.size(scene, fit, q) < 0.98 * now.size(scene, mle, q)
        for q, fit in zip((2, 1), fits.values(), strict=True)
    )
    if zeros["gaussian"] or not (zeros["laplace"] and shrunk):
        raise start_over("Here the two priors do not differ in their zeros.")
    weights, centre = counted(int(posterior.penalized.sum()), "penalised weight"), now.centre(scene)
    asked, key = now.variant(
        scene,
        [
            (f"can hold some of the {weights} at exactly {centre}", "Laplace"),
            (f"all but never leaves one of the {weights} at exactly {centre}", "Gaussian"),
            (f"pulls the {weights}, taken together, towards {centre}", "Both"),
        ],
    )
    why = mistakes.ONE_SHRINKS if key == "Both" else mistakes.SMALL_IS_ZERO
    other = "laplace" if scene.state.prior == "gaussian" else "gaussian"
    return Question(
        f"Which prior {asked}?",
        OneChoice(_options(key, dict.fromkeys(("Gaussian", "Laplace", "Both"), why))),
        f"Both pull. With γ = {exact(scene.state.gamma)} the Laplace prior holds "
        f"{zeros['laplace']} at exactly {centre}, since it pulls just as hard close by as far "
        "away. The Gaussian’s pull fades to nothing, so it holds none there.",
        ["Sketch both penalties. What is the slope of each, just beside its lowest point?"],
        masks=frozenset({"weights"}),
        marks=now.ghost(scene, fits[other], f"MAP, {other.title()} prior"),
    )


FAMILIES: dict[str, Callable[[Scene], Question]] = {
    "which-curve": which_curve,
    "halve-gamma": halve_gamma,
    "higher-likelihood": higher_likelihood,
    "find-lambda": find_lambda,
    "double-sigma": double_sigma,
    "higher-posterior": higher_posterior,
    "exact-zeros": exact_zeros,
    "repeat-data": repeat_data,
}
