// Shows at once what the student did to the points, while the worker has yet to answer.

export const NO_DOTS = { u: [], v: [], size: [], alpha: [], index: [], fill: [], edge: [], shape: [] };
const ECHOED = ["add", "spray", "grab", "move", "erase", "delete", "clear", "pull"];
const inside = (fraction) => Math.min(Math.max(fraction, 0.012), 0.988);

export const isEchoed = (event) => ECHOED.includes(event.type);

/** The worker's dots, with `events` applied. `selected` is the index of the point in hand. */
export function echo(sent, selected, events) {
  if (!events.length) return sent;
  const dots = Object.fromEntries(Object.keys(NO_DOTS).map((name) => [name, Array.from(sent[name])]));
  const columns = Object.entries(dots);
  let held = dots.index.indexOf(selected);
  const isAt = (i, u, v) => dots.u[i] === u && dots.v[i] === v;
  const pointAt = (u, v) => dots.index.findLastIndex((index, i) => index >= 0 && isAt(i, u, v));
  const look = { size: dots.size[dots.index.findIndex((index) => index >= 0)] ?? 11, alpha: 1, shape: "circle" };
  for (const { type, u, v } of events) {
    if (type === "add" || type === "spray") {
      const dot = { ...look, u: inside(u), v: inside(v), index: Infinity, fill: "data", edge: "paper" };
      held = dots.u.length;
      for (const [name, column] of columns) column.push(dot[name]);
    } else if (type === "grab") held = pointAt(u, v);
    else if (type === "pull") held = -1;
    else if (type === "clear") for (const [, column] of columns) [column.length, held] = [0, -1];
    else if (type === "move" && held >= 0) {
      const from = [dots.u[held], dots.v[held]];
      // The rings around it go along.
      dots.index.forEach((index, i) => {
        if (i === held || (index < 0 && isAt(i, ...from))) [dots.u[i], dots.v[i]] = [inside(u), inside(v)];
      });
    } else if (type === "erase" || type === "delete") {
      const gone = type === "erase" ? pointAt(u, v) : held;
      if (gone < 0) continue;
      for (const [, column] of columns) column.splice(gone, 1);
      held = held === gone ? -1 : held - (held > gone);
    }
  }
  return dots;
}
