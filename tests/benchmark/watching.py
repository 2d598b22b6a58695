"""A running page with clocks on its worker, its pointer and its paints."""

from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

import numpy as np

from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

# Each request is answered by one "lab:update", in the frame that draws it.
_PAGE_CLOCKS = """() => {
    const clocks = window.clocks = {moves: [], asked: [], paints: []};
    addEventListener("pointermove", () => clocks.moves.push(performance.now()), true);
    const {postMessage} = Worker.prototype;
    Worker.prototype.postMessage = function (...parts) {
        clocks.asked.push(clocks.moves.length);
        postMessage.apply(this, parts);
    };
    clocks.afterPaint = () => new Promise(resolve => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(0);
    });
    addEventListener("lab:update", async () => {
        const [moves, frame] = [clocks.asked.shift(), document.timeline.currentTime];
        clocks.paints.push([moves ?? 0, frame, await clocks.afterPaint()]);
    });
    clocks.reset = () => Object.assign(clocks, {moves: [], asked: [], paints: []}) && null;
    clocks.nextPaint = () => new Promise(resolve =>
        addEventListener("lab:update", () => resolve(clocks.afterPaint()), {once: true}));
}"""
# Chromium's throttling leaves workers alone, so `slowdown` stretches each answer instead.
_WORKER_CLOCK = """() => {
    const [answer, post] = [onmessage, postMessage];
    let began;
    Object.assign(self, {spent: [], slowdown: 1});
    self.onmessage = event => (began = performance.now(), answer(event));
    self.postMessage = (...parts) => {
        const until = began + slowdown * (performance.now() - began);
        while (performance.now() < until);
        spent.push(performance.now() - began);
        post(...parts);
    };
}"""
_FIRST_PAINT = """async values => {
    const [began, painted] = [performance.now(), clocks.nextPaint()];
    window.finished = lab.setState(values).then(clocks.afterPaint).then(at => at - began);
    return await painted - began;
}"""
_FINISHED = """patience =>
    Promise.race([finished, new Promise(resolve => setTimeout(resolve, patience, null))])"""


class Drag(NamedTuple):
    #: Frames a second that show a new fit.
    rate: float
    #: Milliseconds from the page's hearing of a move until a fit with it is painted: 95th centile.
    lag: float
    #: Milliseconds in the worker for one fit and its frame: median.
    worker: float


class Wait(NamedTuple):
    """Milliseconds until a result is painted, and those of them spent in the worker."""

    page: float
    worker: float


class Watched(Lab):
    def watch(self):
        self.ready().set()
        self.worker = self.page.workers[0]
        self.worker.evaluate(_WORKER_CLOCK)
        self.page.evaluate(_PAGE_CLOCKS)
        return self

    def spent(self):
        """Milliseconds for each answer of the worker since this was last asked."""
        return self.worker.evaluate("spent.splice(0)")

    def show(self, **values):
        """Changes the state, and waits for its first picture but for no sweep."""
        self.spent()
        return Wait(self.page.evaluate(_FIRST_PAINT, values), self.spent()[0])

    def finished(self, patience):
        """Milliseconds from `show` until its sweep was drawn, or None after `patience` more."""
        return self.page.evaluate(_FINISHED, patience)

    def hold(self, what):
        """Presses a slider, by name, or else the first point. Gives the ends of a swing from it."""
        x, y = (
            self.pixel_of(0, self.page.evaluate("lab.getState()"))
            if what == "point"
            else (self.handle_of(what))
        )
        across, up = (12, 45) if what == "point" else (30, 0)
        self.mouse.move(x, y)
        self.mouse.down()
        # The first move takes up the gesture, and so ends any sweep.
        self.mouse.move(x + across / 3, y + up / 3)
        self.set()
        return (x - across, y - up), (x + across, y + up)

    def swing(self, ends, swings, steps=10):
        """Swings the held mouse to and fro. Chromium hands over one move a frame."""
        self.spent()
        self.page.evaluate("clocks.reset()")
        for turn in range(swings):
            self.mouse.move(*ends[turn % 2], steps=steps)
        moves, paints = self.page.evaluate(
            "lab.setState({}).then(clocks.afterPaint).then(() => [clocks.moves, clocks.paints])"
        )
        # Of the paints that show the same moves, the first counts.
        shown = {count: (frame, at) for count, frame, at in reversed(paints) if count}
        counts = sorted(shown)
        frames = sorted({frame for frame, _ in shown.values()})
        lags = [shown[next(c for c in counts if c > k)][1] - at for k, at in enumerate(moves)]
        return Drag(
            1000 * (len(frames) - 1) / (frames[-1] - frames[0]),
            float(np.percentile(lags, 95)),
            median(self.spent()[:-1]),
        )

    def let_go(self):
        self.spent()
        self.page.evaluate("""() => void (window.released = new Promise(resolve =>
            addEventListener("pointerup", () => {
                const began = performance.now();
                resolve(clocks.nextPaint().then(at => at - began));
            }, {once: true, capture: true})))""")
        self.mouse.up()
        return Wait(self.page.evaluate("released"), self.spent()[0])

    def dragged(self, what, swings, steps=10):
        """The drag, and the wait for the final fit after it."""
        return self.swing(self.hold(what), swings, steps), self.let_go()


@contextmanager
def watched(browser, site, path="", **options):
    with Host(site) as host, browser.new_context(**DESKTOP, **options) as context:
        page = context.new_page()
        page.goto(host.url + path)
        yield Watched(page).watch()
