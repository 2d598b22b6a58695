"""The time to the next question, for every family."""

from itertools import count

from app.lab.quiz.bank import bank
from app.lab.quiz.rounds import MOST_QUESTIONS, Round
from tests.benchmark.measuring import SPREAD, spread, table
from tests.benchmark.scenarios import SEED
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

TARGET = 100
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
    names, seeds = list(bank()), count(SEED)
    following = {}
    with Host(site) as host, browser.new_context(**DESKTOP, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(f"{host.url}quiz/")
        Lab(page).ready()

        def enter(*families):
            seed = next(seeds)
            return page.evaluate(_OPEN, [Round(seed, families).link(), seed])

        for start in range(0, len(names), MOST_QUESTIONS - 1):
            batch = names[start : start + MOST_QUESTIONS - 1]
            enter(names[0], *batch)
            following |= {name: page.evaluate(_NEXT) for name in batch}
        first = {name: enter(name) for name in names}
    rows = [
        spread(title, times, TARGET)
        for title, times in (("Next question", following), ("A round’s first question", first))
    ]
    return f"""## The quiz

From the press to the painted question, for each of the {len(names)} families. The next question is
made while the student reads the one before; a round’s first, on the spot.

{table(SPREAD, rows)}"""
