// Keys on a figure, turned into the events of app/lab/drawing.py and steering.py.

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
// Shares of the plot.
const STEP = { fine: 0.002, usual: 0.01, large: 0.05 };

const offers = new Map();

/** Whether a figure now has points to move, may add and delete them, and has handles or a surface to move. */
export const movableIn = (figure) => offers.get(figure)?.() ?? {};

export function listenToKeys(name, figure, send, tool) {
  const { area, layers } = figure;
  offers.set(figure, () => ({
    points: !!tool(),
    // An instructor may let points move, yet fix how many there are.
    adds: !!tool() && !document.documentElement.matches('[data-absent~="editing"]'),
    handles: !!(layers.surface || layers.handles?.u.length),
  }));
  let nudging = false;

  function meaning({ key, shiftKey, ctrlKey, altKey }) {
    const { points, adds, handles } = movableIn(figure);
    const picture = handles && { picture: name, figure: name };
    if (!points && !handles) return null;
    if (key in ARROWS) {
      const [du, dv] = ARROWS[key].map((way) => way * STEP[shiftKey ? "large" : ctrlKey || altKey ? "fine" : "usual"]);
      return { type: "nudge", du, dv, drawable: points, ...picture };
    }
    if (ctrlKey || altKey) return null;
    const choose = (step) => ({ type: "select", step, ...(!points && picture) });
    return {
      n: choose(1),
      p: choose(-1),
      h: handles && { ...choose(shiftKey ? -1 : 1), ...picture },
      escape: { type: "select", step: 0 },
      ...(adds && { enter: { type: "insert" }, delete: { type: "delete" }, backspace: { type: "delete" } }),
    }[key.toLowerCase()];
  }

  area.addEventListener("keydown", (event) => {
    const meant = !event.metaKey && meaning(event);
    if (!meant) return;
    event.preventDefault();
    area.classList.add("in-use");
    nudging ||= meant.type === "nudge";
    send(meant);
  });
  area.addEventListener("blur", () => area.classList.remove("in-use"));
  for (const ending of ["keyup", "blur"]) {
    area.addEventListener(ending, () => {
      if (nudging) send({ type: "release" });
      nudging = false;
    });
  }
}

/** A figure is a stop for Tab, and says what its keys are, only while it has something to move. */
export function showKeys(figure) {
  const { area, element } = figure;
  const { points, adds, handles } = movableIn(figure);
  const several = figure.layers.handles?.u.length > 0;
  const text = [
    adds && "Enter adds",
    points && "N, P choose a point",
    several && (points ? "H a handle" : "N, P choose"),
    "arrows move",
    "T describes",
    "? all keys",
  ].filter(Boolean).map((each) => each.replaceAll(" ", "\u00a0")).join(" · ");
  const hint = element.querySelector(".keys");
  if (hint && hint.textContent !== text) hint.textContent = text;
  const role = points || handles ? "application" : "img";
  // The worker sets these on the quiz's plot.
  if (area.dataset.slot || area.getAttribute("role") === role) return;
  area.setAttribute("role", role);
  area.tabIndex = role === "img" ? -1 : 0;
  if (role === "img") area.removeAttribute("aria-describedby");
  else area.setAttribute("aria-describedby", hint.id);
}
