"""Forward and backward selection, followed through a table of errors."""

from itertools import combinations
from random import Random

import numpy as np

import core
from app.lab.notation import subscript
from app.lab.quiz.families.making import apart, between, lab_state, noisy
from app.lab.quiz.families.writing import options, table
from app.lab.quiz.question import Family, OneChoice, Question

SUBSETS = [kept for size in (1, 2) for kept in combinations((1, 2, 3), size)]


def _name(kept: tuple[int, ...], joint: str = " and ") -> str:
    return joint.join(f"x{subscript(each)}" for each in kept)


def greedy_selection(draws: Random) -> Question:
    while True:
        one, other = (noisy(draws, np.zeros(12), 1) for _ in range(2))
        # A noisy blend is the best feature alone, though its two parts make the best pair.
        blend, share = noisy(draws, one + other, 0.7), between(draws, 0.6, 0.9)
        y = noisy(draws, 2 * (one + share * other), 0.6)
        columns = draws.sample([one, other, blend], 3)
        whole = core.fit(np.column_stack(columns), y)
        fits = [core.refit(whole, basis=core.Subset(whole.basis, kept)) for kept in SUBSETS]
        errors = [round(float(fit.residuals @ fit.residuals)) for fit in fits]
        if apart(errors[:3], 1) and apart(errors[3:], 1):
            break
    rss = dict(zip(SUBSETS, errors, strict=True))
    singles, pairs = SUBSETS[:3], SUBSETS[3:]
    if draws.random() < 0.5:
        start = min(singles, key=rss.__getitem__)
        reachable = [pair for pair in pairs if start[0] in pair]
        asked, offered = (
            "Forward selection adds one feature at a time. Which two does it hold after two steps?",
            pairs,
        )
        first = f"Forward selection first takes {_name(start)}, the best alone, and never drops it."
    else:
        start = min(pairs, key=rss.__getitem__)
        reachable = [single for single in singles if single[0] in start]
        asked, offered = (
            "Backward selection drops one feature at a time. Which is left after two steps?",
            singles,
        )
        first = (
            f"Backward selection first keeps {_name(start)}, the best pair, and never adds back."
        )
    key = min(reachable, key=rss.__getitem__)
    second = f"From there the least RSS is {rss[key]}, with {_name(key)}."
    wrong = {}
    for kept in offered:
        name, why = (
            ("Worse step taken", f"That leaves an RSS of {rss[kept]}; another step leaves less.")
            if kept in reachable
            else ("First step undone", f"One step from {_name(start)} cannot reach {_name(kept)}.")
        )
        wrong[kept] = _name(kept), name, why
    best = min(offered, key=rss.__getitem__)
    moral = (
        "" if best == key else f" It misses {_name(best)}, with {rss[best]}: greedy is not best."
    )
    rows = table({_name(kept, ", "): [error] for kept, error in rss.items()})
    return Question(
        f"Here is the RSS of a fit on each subset of three features. {asked}{rows}",
        OneChoice(options(key, wrong)),
        f"{first} {second}{moral}",
        ["Each step takes the least RSS that one change can reach.", "No step is ever undone."],
        lab=lab_state(columns[0], y, other_inputs=tuple(columns[1:]), sigma=0.6),
    )


FAMILIES = (Family("greedy-selection", "Selecting features", "selection", False, greedy_selection),)
