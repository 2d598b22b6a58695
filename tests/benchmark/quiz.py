"""The time to the next question, for every family."""

import statistics

from app.lab.quiz.bank import bank
from app.lab.quiz.rounds import MOST_QUESTIONS, Round
from tests.benchmark.measuring import table
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

SEEDS = 3
_HELPERS = """
const until = async holds => {
    do await new Promise(resolve => addEventListener("lab:update", resolve, {once: true}));
    while (!holds());
};
const button = type => document.querySelector(`.question [data-event*='"${type}"']`);
const timed = async (act, holds) => {
    const began = performance.now();
    act();
    await until(holds);
    // Bokeh paints in the frame that the update announces.
    await new Promise(resolve => setTimeout(resolve));
    return performance.now() - began;
};
const pause = () => new Promise(resolve => setTimeout(resolve, 60));
"""
_NEXT = f"""async () => {{ {_HELPERS}
    await timed(() => button("quiz-give-up").click(), () => button("quiz-go"));
    await pause();
    return timed(() => button("quiz-go").click(), () => button("quiz-give-up"));
}}"""
_OPEN = f"""async ([fragment, seed]) => {{ {_HELPERS}
    await pause();
    const shown = () => button("quiz-give-up")?.dataset.event.includes(`seed=${{seed}}&`);
    return timed(() => location.hash = fragment, shown);
}}"""


def section(browser, site):
    names = list(bank())
    following, first = {name: [] for name in names}, {name: [] for name in names}
    with Host(site) as host, browser.new_context(**DESKTOP, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(f"{host.url}quiz/")
        Lab(page).ready()
        seeds = iter(range(10**6))

        def enter(*families):
            seed = next(seeds)
            return page.evaluate(_OPEN, [Round(seed, families).link(), seed])

        for _ in range(SEEDS):
            for start in range(0, len(names), MOST_QUESTIONS - 1):
                batch = names[start : start + MOST_QUESTIONS - 1]
                enter(names[0], *batch)
                for name in batch:
                    following[name].append(page.evaluate(_NEXT))
            for name in names:
                first[name].append(enter(name))
    rows = []
    for title, times in (("Next question", following), ("A round’s first question", first)):
        worst = max(times, key=lambda name: max(times[name]))
        median = statistics.median(each for name in names for each in times[name])
        rows.append([title, f"{median:.0f} ms", f"{max(times[worst]):.0f} ms", f"`{worst}`"])
    return f"""## The quiz

From the press to the painted question, over all {len(names)} families with {SEEDS} seeds each.
The next question is made while the student reads the one before; a round’s first, on the spot.

{table(["", "Median", "Worst", "Worst family"], rows)}"""
