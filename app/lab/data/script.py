"""“Copy as Python”: a short script on NumPy, SciPy or scikit-learn that reproduces the fit."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

import core
from app.lab import model, points
from app.lab.data import sets
from app.lab.data.script_solver import Solver, literal
from app.lab.desk import Desk
from app.lab.scene import Scene
from app.lab.settings.model import NOISES
from app.lab.state import State

# More numbers than this are read from the exported CSV file.
MOST_INLINE = 500
# Past this condition number, powers of x no longer hold the curve.
ILL_CONDITIONED = 1e8
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4, "atom": 5}


def export(desk: Desk) -> Desk:
    text, needs_points = script(desk.state), not _inline(desk.state)
    return desk.keeping("export", {"name": "fit.py", "text": text, "needs_points": needs_points})


def script(state: State) -> str:
    """It leaves the weights in `w`, the noise scale in `sigma` and the curve in `fitted`."""
    scene = Scene(state)
    state = scene.state
    fit = scene.estimates.get("mle" if state.prior == "none" else "map")
    if fit is None:
        raise ValueError(next(iter(scene.refusals.values()), "there are no points to fit"))
    blocks: list[Iterable[str]]
    if isinstance(fit, core.FormulaFit):
        imports, blocks = ["from scipy.optimize import least_squares"], [_formula(state, fit)]
    else:
        fit, shift = _well_conditioned(state, fit)
        solver = Solver(state, fit)
        imports = solver.imports
        blocks = [[*shift, *_design(state, shifted=bool(shift))], *solver.blocks()]
    opening = [*_comment(_title(state), sets.credit(state), *fit.notes), "import numpy as np"]
    parts: list[Iterable[str]] = [[*opening, *imports], _points(state), *blocks]
    return "\n\n".join(text for part in parts if (text := "\n".join(part))) + "\n"


def _title(state: State) -> str:
    prior = {"none": "no", "power": f"a power-{state.power:g}"}.get(state.prior)
    return (
        f"The {'MLE' if state.prior == 'none' else 'MAP'} from Likelihood Lab: "
        f"{NOISES.labels[state.noise]} noise and {prior or 'a ' + state.prior.title()} prior."
    )


def _comment(*texts: str) -> list[str]:
    return [f"# {line}" for text in texts for line in textwrap.wrap(str(text), 96)]


def _array(name: str, values: Iterable[float], note: str = "") -> str:
    listed = ", ".join(map(literal, values))
    if len(listed) + len(name) > 70:
        wrapped = textwrap.wrap(listed, 92, break_on_hyphens=False)
        listed = "".join(f"\n    {line}" for line in wrapped) + "\n"
    # repr() keeps a student's text on its line, whatever it holds.
    return f"{name} = np.array([{listed}], float)" + (f"  # {note!r}" * (note not in ("", name)))


def _input_names(state: State) -> list[str]:
    count = 1 + len(state.other_inputs)
    return ["x"] if count == 1 else [f"x{j + 1}" for j in range(count)]


def _inline(state: State) -> bool:
    return len(state.x) * (2 + len(state.other_inputs)) <= MOST_INLINE


def _points(state: State) -> Iterator[str]:
    names = [*_input_names(state), "y", *["sigma"] * state.error_bars]
    rows = points.training(state)
    if len(rows) < len(state.x):
        yield "# Held-out points are not fitted."
    if _inline(state):
        columns = [state.x, *state.other_inputs, state.y, points.errors(state)]
        labels = [*points.input_labels(state), state.y_label, ""]
        for name, column, label in zip(names, columns, labels, strict=False):
            yield _array(name, column[rows].tolist(), label)
        return
    yield 'table = np.loadtxt("points.csv", delimiter=",", skiprows=1, encoding="utf-8")'
    fitted = "[table[:, -1] == 0, :-1]" * (len(rows) < len(state.x))
    yield f"{', '.join(names)} = table{fitted}.T"


def _well_conditioned(state: State, fit: core.Fit) -> tuple[core.Fit, list[str]]:
    """The same curve in (x − c)/s where x is far from 0, with the lines that define that."""
    if (state.basis, state.prior, state.intercept) != ("polynomial", "none", True):
        return fit, []
    inputs = fit.x.reshape(len(fit.y), -1)
    design = fit.basis.design(inputs[points.drawn_points(len(inputs))])
    design /= np.abs(design).max(axis=0) + 1e-300
    spread = np.linalg.svd(design, compute_uv=False)
    if spread[0] < ILL_CONDITIONED * spread[-1] or any(n.kind == "not_unique" for n in fit.notes):
        return fit, []
    centre, width = inputs.mean(axis=0), inputs.std(axis=0)
    shifted = replace(model.Problem.of(state), x=(inputs - centre) / width).solve()
    lines = [f"t{x[1:]} = ({x} - {x}.mean()) / {x}.std()" for x in _input_names(state)]
    return shifted, ["# Powers of x would lose too many digits, so w is for powers of t.", *lines]


def _design(state: State, shifted: bool) -> Iterator[str]:
    inputs = [f"t{name[1:]}" if shifted else name for name in _input_names(state)]
    x, several = inputs[0], len(inputs) > 1
    constant = ["np.ones_like(y)"] * state.intercept
    basis = model.basis_of(state)
    if isinstance(basis, core.Polynomial) and not several:
        terms = [f"*({x}**k for k in range(1, {state.degree + 1}))" if state.degree != 1 else x]
    elif isinstance(basis, core.Polynomial):
        terms = [
            " * ".join(f"{n}**{k}" if k > 1 else n for n, k in zip(inputs, row, strict=True) if k)
            for row in basis.exponents(len(inputs))[state.intercept :].tolist()
        ]
    elif isinstance(basis, core.Radial):
        centers = model.centers_of(state).reshape(state.bumps, -1).T
        names = [f"c{name[1:]}" for name in inputs]
        yield from (_array(n, c.tolist()) for n, c in zip(names, centers, strict=True))
        squares = (f"({n}[:, None] - {c}) ** 2" for n, c in zip(inputs, names, strict=True))
        yield f"squared_distance = {' + '.join(squares)}"
        terms = [f"np.exp(-squared_distance / (2 * {literal(state.width)}**2))"]
    elif isinstance(basis, core.Fourier):
        each = f" for x in ({', '.join(inputs)})" * several
        yield (
            f"angles = [2 * np.pi * k * x / {literal(state.period)}{each} "
            f"for k in range(1, {state.harmonics + 1})]"
        )
        terms = ["*(wave(angle) for angle in angles for wave in (np.sin, np.cos))"]
    else:
        assert isinstance(basis, core.Terms)
        known = {"x1": x} | {name: name for name in inputs}
        formulas = map(core.Formula, basis.formulas)
        terms = [_python(f, known) + " + np.zeros_like(y)" * (not f.names) for f in formulas]
    yield f"A = np.column_stack([{', '.join(constant + terms)}])  # One column for each weight."


def _python(formula: core.Formula, names: dict[str, str]) -> str:
    """Rebuilt from the parsed steps, so that nothing that was typed reaches the script."""
    written: list[tuple[str, int]] = []

    def operand(at: int, needs: int) -> str:
        text, binds = written[at]
        return text if binds >= needs else f"({text})"

    for symbol, arguments, _ in formula.steps:
        if not isinstance(symbol, str):
            written.append(("np.pi" if symbol == np.pi else literal(symbol), _BINDING["atom"]))
        elif not arguments:
            written.append((names[symbol], _BINDING["atom"]))
        elif symbol not in _BINDING:
            written.append((f"np.{symbol}({written[arguments[0]][0]})", _BINDING["atom"]))
        elif symbol == "negate":
            written.append((f"-{operand(arguments[0], _BINDING[symbol])}", _BINDING[symbol]))
        else:
            binds, raised = _BINDING[symbol], symbol == "^"
            left, right = operand(arguments[0], binds + raised), operand(arguments[1], binds + 1)
            written.append((f"{left}**{right}" if raised else f"{left} {symbol} {right}", binds))
    return written[-1][0]


def _formula(state: State, fit: core.FormulaFit) -> Iterator[str]:
    start, inputs = model.start_of(state), _input_names(state)
    names = {"x1": inputs[0]} | {n: n for n in inputs} | {n: f"w[{j}]" for j, n in enumerate(start)}
    yield "def curve(w):"
    yield f"    return {_python(core.Formula(state.formula), names)}"
    yield ""
    if fit.converged:
        yield "# Near the minimum that the lab's optimiser reached. Another start may find another."
    else:
        yield "# The lab's optimiser stopped here, short of a minimum. This carries on to one."
    yield _array("start", [float(f"{w:.4g}") for w in fit.weights])
    errors = "(y - curve(w)) / sigma" if state.error_bars else "y - curve(w)"
    yield f'w = least_squares(lambda w: {errors}, start, x_scale="jac", ftol=1e-14, xtol=1e-14).x'
    yield "fitted = curve(w)"
    if not state.error_bars:
        estimate = "np.sqrt(np.mean((y - fitted) ** 2))"
        yield f"sigma = {estimate if state.sigma is None else literal(state.sigma)}"
    yield f"print(dict(zip({list(start)!r}, w.tolist())))"
