"""How soon the sweeps of the Basis and Generalisation views complete, and the rate of a drag."""

from app.lab.state import CONTROLS
from tests.benchmark.measuring import refits_a_second, table
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

SWEEPS = ("path", "size", "penalty", "resample", "growth")
PAIRS = {
    "Gaussian, Gaussian": {"noise": "gaussian", "prior": "gaussian"},
    "Laplace, Laplace": {"noise": "laplace", "prior": "laplace"},
    "Cauchy, Gaussian": {"noise": "cauchy", "prior": "gaussian"},
}
# Milliseconds for which a sweep is watched.
PATIENCE = 2500
# Starts a clock at the next release of the mouse. setState resolves with a sweep's last slice.
_WATCH = """patience => {
    const watch = async (began) => {
        const times = [began];
        const note = () => times.push(performance.now());
        addEventListener("lab:update", note);
        const done = await Promise.race([
            lab.setState({}).then(() => true),
            new Promise(resolve => setTimeout(resolve, patience, false)),
        ]);
        note();
        removeEventListener("lab:update", note);
        const share = done ? 1 : document.querySelector("[data-slot=view-progress]").value;
        const gaps = times.slice(1).map((time, at) => time - times[at]);
        return [times.at(-1) - began, share, Math.max(...gaps)];
    };
    window.watched = new Promise(resolve => addEventListener("pointerup", ({timeStamp}) => {
        setTimeout(() => resolve(watch(timeStamp)));
    }, {once: true}));
}"""


def pictures():
    for view in ("basis", "generalisation", "algebra"):
        for name, label in CONTROLS[f"{view}_picture"].kind.labels.items():
            yield name, label, {"view": view, f"{view}_picture": name}


def _after_release(lab, picture):
    """How far a sweep gets from nothing, and its longest pause. It is opened mid-drag."""
    x, y = lab.handle_of("gamma")
    lab.mouse.move(x, y)
    lab.mouse.down()
    lab.mouse.move(x + 2, y)
    lab.set(**picture)
    lab.page.evaluate(_WATCH, PATIENCE)
    lab.mouse.up()
    took, share, pause = lab.page.evaluate("watched")
    lab.set(view="none")
    return f"{took:,.0f} ms" if share == 1 else f"{share:.0%} in {took / 1000:.1f} s", pause


def _rates(lab):
    for _, label, picture in pictures():
        lab.set(**picture)
        yield [label, f"{refits_a_second(lab, lab.pixel_of(0), (0, 90), moves=60):.0f}"]


def _sweeps(lab, count, pairs, seed):
    rows = {label: [label] for name, label, _ in pictures() if name in SWEEPS}
    for pair in pairs:
        lab.set(view="none", sample_size=count, seed=seed, **PAIRS[pair])
        for _, label, picture in pictures():
            if label in rows:
                told, pause = _after_release(lab, picture)
                rows[label].append(f"{told} ({pause:,.0f} ms)")
    return table([f"{count:,} points", *pairs], rows.values())


def section(browser, site):
    with Host(site) as host, browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(host.url)
        lab = Lab(page).ready()
        lab.set(truth="wave", sample_size=200, test_size=20, degree=9)
        rates = table(["Picture", "Refits a second"], _rates(lab))
        small = _sweeps(lab, 200, list(PAIRS), seed=1)
        large = _sweeps(lab, 100_000, list(PAIRS)[::2], seed=2)
    return f"""## Basis, Generalisation and Algebra

Frames a second that show a new fit while a point is dragged: 200 fitted points, 20 test points,
degree 9, Gaussian noise and prior.

{rates}

For each noise and prior, the time from release until a sweep is complete, or the share done after
{PATIENCE / 1000:g} s. In brackets is the longest gap between two results, which is how long an
event can wait. Sweeps use every point; More data draws samples of its own.

{small}

{large}"""
