"""A running page with clocks on its worker, its pointer and its paints."""

from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

import numpy as np

from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

# A request for the next slice of a sweep, which answers nothing that is timed here.
_CONTINUE = '[{"type":"continue"}]'
# Each request is answered by one "lab:update", in the frame that draws it.
_PAGE_CLOCKS = """slice => {
    const clocks = window.clocks = {moves: [], asked: [], paints: [], waiting: []};
    const {postMessage} = Worker.prototype;
    Worker.prototype.postMessage = function (...parts) {
        clocks.asked.push(parts[0].request.text === slice ? null : clocks.moves.length);
        postMessage.apply(this, parts);
    };
    clocks.afterPaint = () => new Promise(resolve => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(0);
    });
    addEventListener("lab:update", async () => {
        const [moves, frame] = [clocks.asked.shift(), document.timeline.currentTime];
        if (moves === null) return;
        const [painted, waiting] = [clocks.afterPaint(), clocks.waiting.splice(0)];
        waiting.forEach(resolve => resolve(painted));
        clocks.paints.push([moves ?? 0, frame, await painted]);
    });
    clocks.reset = () => Object.assign(clocks, {moves: [], asked: [], paints: []}) && null;
    clocks.nextPaint = () => new Promise(resolve => clocks.waiting.push(resolve));
}"""
# Chromium's throttling leaves workers alone, so `slowdown` stretches each answer instead.
_WORKER_CLOCK = """slice => {
    const [answer, post] = [onmessage, postMessage];
    let began, request;
    Object.assign(self, {spent: [], slowdown: 1});
    self.onmessage = event => {
        [began, request] = [performance.now(), event.data.request.text];
        return answer(event);
    };
    self.postMessage = (...parts) => {
        if (!("text" in parts[0])) return post(...parts);
        const until = began + slowdown * (performance.now() - began);
        while (performance.now() < until);
        if (request !== slice) spent.push(performance.now() - began);
        post(...parts);
    };
}"""
# A mouse is heard once a frame, however busy the page. Playwright's would wait for each answer.
_SWING = """async ([[x, y], [across, up], milliseconds]) => {
    const target = document.elementFromPoint(x, y);
    const began = clocks.reset() ?? performance.now();
    while (performance.now() - began < milliseconds || clocks.paints.length < 4) {
        if (performance.now() - began > 20_000) throw new Error("the drag refits nothing");
        await new Promise(requestAnimationFrame);
        const along = 2 / Math.PI * Math.asin(Math.sin((performance.now() - began) / 130 + 0.5));
        const place = {clientX: x + along * across, clientY: y + along * up};
        const details = {...place, bubbles: true, buttons: 1, isPrimary: true};
        clocks.moves.push(performance.now());
        target.dispatchEvent(new PointerEvent("pointermove", {...details, pointerType: "mouse"}));
        target.dispatchEvent(new MouseEvent("mousemove", details));
    }
    await lab.setState({}).then(clocks.afterPaint);
    return [clocks.moves, clocks.paints];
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
        self.worker.evaluate(_WORKER_CLOCK, _CONTINUE)
        self.page.evaluate(_PAGE_CLOCKS, _CONTINUE)
        return self

    def warm_up(self):
        """The browser optimises Python's WebAssembly only once it has run for a while."""
        self.dragged("point", 3)
        return self

    def linger(self):
        """A student's first look, in which the page fetches and builds what may be needed next."""
        self.page.wait_for_timeout(3500)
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
        """Presses a slider, by name, or else the first point. Gives its place and its swing."""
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
        return (x, y), (across, up)

    def swing(self, held, seconds):
        """Swings what `hold` pressed to and fro."""
        self.spent()
        moves, paints = self.page.evaluate(_SWING, [*held, 1000 * seconds])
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

    def dragged(self, what, seconds):
        """The drag, and the wait for the final fit after it."""
        return self.swing(self.hold(what), seconds), self.let_go()


@contextmanager
def watched(browser, site, path="", **options):
    with Host(site) as host, browser.new_context(**DESKTOP, **options) as context:
        page = context.new_page()
        page.goto(host.url + path)
        yield Watched(page).watch()
