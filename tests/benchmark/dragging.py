"""Refits a second while a point or slider is dragged, and the final fit after release."""

from statistics import median

from tests.benchmark.measuring import cpu_spent, table
from tests.benchmark.scenarios import PAIRS, PICTURES, SEED, scenario, told
from tests.benchmark.screening import POINTS
from tests.benchmark.watching import watched
from tests.support.packed_runtime import answers_inside

RATE, LAG, SLOWDOWN = 55, 33, 4
DRAGGED = {"point": "a point", "sigma": "σ", "gamma": "γ", "width": "width", "period": "period"}
_SPIN = """() => {
    const began = performance.now();
    for (let i = 0, sum = 1; i < 1e7 && sum; i++) sum += Math.sqrt(i);
    return performance.now() - began;
}"""
# The thread and the event in Chromium's trace.
_PARTS = {
    "Worker": ("DedicatedWorker thread", "RunTask"),
    "Page, in all": ("CrRendererMain", "RunTask"),
    "of which the reply": ("CrRendererMain", "HandlePostMessage"),
    "pointer and Bokeh": ("CrRendererMain", "FireAnimationFrame"),
    "canvas pixels": ("CrRendererMain", "Commit"),
    "Compositing": ("VizCompositorThread", "RunTask"),
}


def _drag(lab, seconds, what, count=POINTS, **settings):
    lab.show(**scenario(count, **settings))
    return lab.dragged(what, seconds)[0]


def _rate(what, target, drag, where):
    return [what, f"{target}/s", f"{drag.rate:.0f}/s", f"{drag.worker:.1f} ms", where]


def _grid(lab, cells):
    """For each picture: ridge, and the cell that was slowest in the worker."""
    for label, picture in PICTURES.items():
        own = [cell for cell in cells if cell[0] == label]
        slowest = [max(own, key=lambda cell: cell[3])[1:3]]
        if label == "None":
            slowest.append(max((c for c in own if c[2] != "point"), key=lambda c: c[3])[1:3])
        usual = {"basis": "formula"} if label == "Optimiser" else {}
        slider = "sigma" if usual else "gamma"
        for model, what in [(usual, "point"), (usual, slider), *slowest]:
            yield label, model, what, _drag(lab, 0.8, what, **model, **picture)


def small_case(lab):
    """The worst noise model at 50 points and degree 5, as a row of the table."""
    pairs = [pair | {"degree": 5} for pair in PAIRS if pair["prior"] == "gaussian"]
    drag, pair = min(((_drag(lab, 2, "point", 50, **p), p) for p in pairs), key=lambda d: d[0])
    return _rate("50 points, degree 5, each noise", 50, drag, told(pair))


def _final_fits(lab):
    for seed, pair in enumerate(PAIRS):
        for model in (pair, pair | {"sigma": None}):
            lab.show(**scenario(POINTS, seed, **model))
            lab.hold("point")
            yield lab.let_go(), model


def _many_points(lab):
    for pair in PAIRS:
        lab.show(**scenario(10_000, **pair))
        # γ refits the MAP alone; σ refits the MLE too.
        yield lab.dragged("sigma", 0.7)[0], pair


def _slowed(lab):
    """The drag, and by how much Chromium's own throttling slowed the worker."""
    spin = lambda: min(lab.worker.evaluate(_SPIN) for _ in range(3))  # noqa: E731
    usual, devtools = spin(), lab.page.context.new_cdp_session(lab.page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    reached = spin() / usual
    lab.worker.evaluate("times => slowdown = times", 1 if reached > 0.75 * SLOWDOWN else SLOWDOWN)
    drags = [lab.dragged(what, 2)[0] for what in ("point", "gamma")]
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    lab.worker.evaluate("slowdown = 1")
    return min(drags), reached


def _profile(lab, label, model, what):
    """Milliseconds of CPU for each refit."""
    lab.show(**scenario(POINTS, **model, **PICTURES[label]))
    held = lab.hold(what)
    spent = cpu_spent(lab.page, lambda: lab.swing(held, 1))
    refits = lab.page.evaluate("clocks.paints.length")
    lab.let_go()
    return [f"{spent[part] / refits:.1f}" for part in _PARTS.values()]


def _case(label, model, what):
    return f"{label}; {told(model)}; {DRAGGED[what]}"


def _by_picture(runs):
    for label in PICTURES:
        point, slider, *slow = (run for run in runs if run[0] == label)
        _, model, what, drag = min(slow, key=lambda run: run[3])
        usual = [f"{run[3].rate:.0f} ({run[3].lag:.0f} ms)" for run in (point, slider)]
        worst = f"{drag.rate:.0f} ({drag.lag:.0f} ms)", f"{drag.worker:.0f} ms"
        yield [label, *usual, *worst, f"{told(model)}; {DRAGGED[what]}"]


def section(browser, site):
    cells = answers_inside(browser, site, "tests.benchmark.screening", None, False)
    with watched(browser, site) as lab:
        first = lab.dragged("point", 1)[0]
        opening = lab.warm_up().dragged("point", 1.5)[0]
        slowed, reached = _slowed(lab)
        small = small_case(lab)
        runs, finals, many = (
            list(_grid(lab, cells)),
            list(_final_fits(lab)),
            list(_many_points(lab)),
        )
        slowest, latest = min(runs, key=lambda run: run[3]), max(runs, key=lambda run: run[3].lag)
        profiled = [("None", {}, "point"), ("Weight space", {}, "point"), slowest[:3]]
        profiles = [[_case(*case), *_profile(lab, *case)] for case in profiled]

    final, final_model = max(finals, key=lambda each: each[0])
    lag = f"{latest[3].lag:.0f} ms", f"{latest[3].worker:.1f} ms", _case(*latest[:3])
    rows = [
        _rate("Default page", RATE, opening, f"{first.rate:.0f}/s in the first second after ready"),
        _rate(f"The same, CPU slowed {SLOWDOWN}×", 25, slowed, "the worse of a point and γ"),
        small,
        _rate(f"{POINTS} points", RATE, slowest[3], _case(*slowest[:3])),
        ["Pointer to paint, 95th percentile", f"{LAG} ms", *lag],
        ["Final fit", "150 ms", *(f"{each:.0f} ms" for each in final), told(final_model)],
    ]
    for kind, target, gaussian in (("Gaussian noise", 30, True), ("heavier tails", 10, False)):
        among = [each for each in many if (each[1]["noise"] == "gaussian") == gaussian]
        drag, pair = min(among, key=lambda each: each[0])
        rows.append(_rate(f"σ slider, 10,000 points, {kind}", target, drag, told(pair)))
    times = [cell[3] for cell in cells]
    in_time = sum(time < 1000 / RATE for time in times)
    rates, lags, _ = zip(*(run[3] for run in runs), strict=True)
    fluent, prompt = sum(rate >= RATE for rate in rates), sum(lag <= LAG for lag in lags)
    usual = f"{median(rates):.0f} a second and {median(lags):.0f} ms"
    head = ["View", "Ridge, a point", "Ridge, a slider", "Slowest cell", "Its worker", "Which"]
    return f"""## Dragging

{table(["What", "Target", "Worst", "In the worker", "Where"], rows)}

The mouse is pressed, and a script then moves it once a frame; the display allows 60 refits a
second. A refit redraws every picture. Text follows up to ten times a second, and at rest.
Chromium's throttling slowed the worker {reached:.1f}×; where that is short of {SLOWDOWN}×,
each answer is stretched to {SLOWDOWN} times its length. The seed is new in each run: {SEED}.

A frame of each of {len(times):,} cells of noise × prior × basis × view, and of the sliders, was
timed in Python alone: the median is {median(times):.1f} ms, and {in_time:,} leave time for {RATE} a
second. Then {len(runs)} drags went through the page, among them each view's slowest cell. Of those,
{fluent} reached {RATE} a second and {prompt} were within {LAG} ms; the medians are {usual}.
Refits a second (and pointer to paint) for each view:

{table(head, _by_picture(runs))}

Milliseconds of CPU for one refit. The worker and the page each have 16.7, and share the cores with
compositing. Headless Chromium has no GPU, so it computes the canvas pixels itself.

{table(["Case", *_PARTS], profiles)}"""
