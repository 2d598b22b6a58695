// Pan and zoom on the data plot. A plain wheel and a single finger still scroll the page.
import { ARROWS } from "./keys.js";

const STEP = 1.5;
const WHEEL = { perPixel: 0.004, most: 60, endsAfter: 250 };
const WHOLE = { u: [0, 1], v: [0, 1] };
const MIDDLE = { u: 0.5, v: 0.5 };

/** The part of `view` that is seen once its place `from` is moved to `to` and magnified. */
function moved(view, from, to, magnified = 1) {
  const along = (axis) => {
    const [low, high] = view[axis];
    const span = (high - low) / magnified;
    const start = low + from[axis] * (high - low) - to[axis] * span;
    return [start, start + span];
  };
  return { u: along("u"), v: along("v") };
}

/** Call it before the drawing listeners are added: it keeps the events that it uses from them. */
export function listenToWindow({ element, area }, send, buttons) {
  element.append(buttons);
  const panButton = buttons.querySelector("[data-pan]");
  const panning = () => !buttons.hidden && panButton.ariaPressed === "true";
  const pointers = new Map();
  let view = null;
  let wheelTimer;

  const place = ({ clientX, clientY }) => {
    const { left, top, width, height } = area.getBoundingClientRect();
    return { u: (clientX - left) / width, v: 1 - (clientY - top) / height, x: clientX, y: clientY };
  };
  const hold = (...move) => send({ type: "window", held: true, ...(view = moved(view ?? WHOLE, ...move)) });
  const release = () => {
    clearTimeout(wheelTimer);
    if (view) send({ type: "release" });
    view = null;
  };
  const step = (...move) => {
    release();
    send({ type: "window", ...moved(WHOLE, ...move) });
  };
  const zoom = (inwards) => step(MIDDLE, MIDDLE, inwards ? STEP : 1 / STEP);
  const drawing = () => area.dataset.action === "dragging";

  for (const button of buttons.querySelectorAll("[data-zoom]")) button.onclick = () => zoom(button.dataset.zoom === "in");
  panButton.onclick = () => {
    panButton.ariaPressed = String(!panning());
    area.classList.toggle("panning", panning());
  };

  // A pinch on a trackpad arrives as a wheel with Ctrl.
  area.addEventListener("wheel", (event) => {
    if (buttons.hidden || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (drawing() || pointers.size) return;
    const pixels = Math.max(-WHEEL.most, Math.min(WHEEL.most, event.deltaY * (event.deltaMode ? 20 : 1)));
    hold(place(event), place(event), Math.exp(-pixels * WHEEL.perPixel));
    clearTimeout(wheelTimer);
    wheelTimer = setTimeout(release, WHEEL.endsAfter);
  }, { passive: false });

  area.addEventListener("pointerdown", (event) => {
    if (!pointers.size) release();
    if (drawing() || !(event.button === 1 || (event.button === 0 && (panning() || event.shiftKey)))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    area.setPointerCapture(event.pointerId);
    area.focus({ preventScroll: true, focusVisible: false });
    pointers.set(event.pointerId, place(event));
  });

  const grip = () => {
    const [a, b = a] = pointers.values();
    return { u: (a.u + b.u) / 2, v: (a.v + b.v) / 2, apart: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
  };
  area.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    event.stopImmediatePropagation();
    const before = grip();
    pointers.set(event.pointerId, place(event));
    hold(before, grip(), grip().apart / before.apart);
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    area.addEventListener(ending, ({ pointerId }) => pointers.delete(pointerId) && !pointers.size && release());
  }

  area.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || buttons.hidden || drawing()) return;
    if (["+", "=", "-"].includes(key)) zoom(key !== "-");
    else if (key === "0") send({ type: "fit-to-data" });
    else if (panning() && key in ARROWS) step({ u: 0.1 * ARROWS[key][0], v: 0.1 * ARROWS[key][1] }, { u: 0, v: 0 });
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
