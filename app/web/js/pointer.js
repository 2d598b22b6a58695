// Mouse, touch, pen and keys on a figure, turned into the events of app/lab/drawing.py.
import { listenToKeys } from "./keys.js";

const REACH = { mouse: 12, pen: 14, touch: 24 };
const BRUSH = { spacing: 14, scatter: 16 };
const TAP_SLOP = 10;

/** `tool()` is the drawing tool in hand, or null on a figure that cannot be drawn on. */
export function listenToPointer(name, figure, send, tool) {
  const { area } = figure;
  let drag = null;
  let tap = null;
  let hovered = null;
  let lastPresses = [];
  listenToKeys(name, figure, send, tool);

  function locate({ clientX, clientY, pointerType = "touch" }) {
    const { left, top, width, height } = area.getBoundingClientRect();
    const [u, v] = [(clientX - left) / width, 1 - (clientY - top) / height];
    const pixelsTo = (atU, atV) => Math.hypot((atU - u) * width, (atV - v) * height);
    const nearest = (us, vs, counts) => {
      let best = null;
      us.forEach((_, i) => {
        const distance = pixelsTo(us[i], vs[i]);
        if (distance <= (best?.distance ?? REACH[pointerType] ?? REACH.mouse) && counts(i)) best = { i, distance };
      });
      return best;
    };
    const { dots, handles, surface } = figure.layers;
    const dot = dots && nearest(dots.u, dots.v, (i) => dots.index[i] >= 0);
    const point = dot && { u: dots.u[dot.i], v: dots.v[dot.i], index: dots.index[dot.i] };
    const handle = handles?.u.findIndex((us, h) => nearest(us, handles.v[h], () => true)) ?? -1;
    return { u, v, height, pixelsTo, point, handle, action: actionAt(point, handle, surface) };
  }

  function actionAt(point, handle, surface) {
    if (surface && handle < 0) return "pull";
    if (tool() && tool() !== "draw" && !surface) return tool();
    if (tool() && point && !surface) return "grab";
    return handle >= 0 ? "pull" : tool() && "add";
  }

  const erase = ({ point }) => point && send({ type: "erase", u: point.u, v: point.v });
  const follow = (du, dv) => (to) => send({ type: "move", u: to.u + du, v: to.v + dv });

  // Each begins a drag, and returns what to do as it goes on.
  const actions = {
    add({ u, v }) {
      send({ type: "add", u, v });
      return follow(0, 0);
    },
    grab({ u, v, point }) {
      send({ type: "grab", u: point.u, v: point.v });
      return follow(point.u - u, point.v - v);
    },
    pull({ u, v, handle }) {
      send({ type: "pull", picture: name, handle: handle < 0 ? null : handle, u, v });
      return follow(0, 0);
    },
    erase(at) {
      erase(at);
      return erase;
    },
    brush(at) {
      let last = at;
      send({ type: "spray", u: at.u, v: at.v });
      return (to) => {
        const count = Math.floor(to.pixelsTo(last.u, last.v) / BRUSH.spacing);
        for (let step = 1; step <= count; step++) {
          const along = (from, until) => from + ((until - from) * step) / count;
          const scatter = ((Math.random() - Math.random()) * BRUSH.scatter) / to.height;
          const [u, v] = [along(last.u, to.u), along(last.v, to.v)];
          if (u > 0 && u < 1 && v > 0 && v < 1) send({ type: "spray", u, v: v + scatter });
        }
        if (count) last = to;
      };
    },
  };

  function hover(index) {
    if (index !== hovered) send({ type: "hover", index: (hovered = index) });
  }

  // A finger drags what can be dragged. On empty plot, and on the surface of a companion picture,
  // which may fill the screen, it may mean to scroll the page: a tap or a sideways start says not.
  const mayScroll = ({ action, handle }) => action === "add" || (action === "pull" && handle < 0 && name !== "plot");
  area.addEventListener("touchstart", (event) => {
    const at = locate(event.changedTouches[0]);
    if (at.action && !mayScroll(at)) event.preventDefault();
  }, { passive: false });

  function begin(event, at) {
    area.setPointerCapture(event.pointerId);
    area.focus({ preventScroll: true, focusVisible: false });
    hover(null);
    area.dataset.action = "dragging";
    tap = null;
    drag = actions[at.action](at);
  }

  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary) return;
    const at = locate(event);
    lastPresses = [lastPresses.at(-1), at.action];
    if (!at.action) return;
    if (event.pointerType === "touch" && mayScroll(at)) tap = at;
    else begin(event, at);
  });

  area.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const at = locate(event);
    if (tap?.action === "pull" && at.pixelsTo(tap.u, at.v) > Math.max(TAP_SLOP, at.pixelsTo(at.u, tap.v))) begin(event, tap);
    if (drag) return drag(at);
    area.dataset.action = at.action ?? "";
    if (event.pointerType !== "touch") hover(Number.isFinite(at.point?.index) ? at.point.index : null);
  });

  function finish(event) {
    if (!event.isPrimary) return;
    const at = locate(event);
    const tapped = tap && event.type === "pointerup" && at.pixelsTo(tap.u, tap.v) < TAP_SLOP;
    if (tapped) actions[tap.action](tap);
    if (drag || tapped) send({ type: "release" });
    drag = tap = null;
    area.dataset.action = at.action ?? "";
  }
  area.addEventListener("pointerup", finish);
  area.addEventListener("pointercancel", finish);
  area.addEventListener("pointerleave", () => hover(null));

  function removeUnder(event) {
    const at = locate({ clientX: event.clientX, clientY: event.clientY, pointerType: "mouse" });
    if (!tool() || !at.point || drag) return;
    event.preventDefault();
    erase(at);
    send({ type: "release" });
  }
  area.addEventListener("contextmenu", removeUnder);
  // A double click on empty plot has just made its point, and must not take it away again.
  area.addEventListener("dblclick", (event) => lastPresses[0] === "grab" && removeUnder(event));
}
