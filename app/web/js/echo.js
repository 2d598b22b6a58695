// Shows at once what the student did to the points, while the worker has yet to answer.

export const NO_DOTS = { u: [], v: [], size: [], alpha: [], index: [], fill: [], edge: [], shape: [] };
const ECHOED = ["add", "spray", "grab", "move", "erase", "delete", "clear", "pull"];
const inside = (fraction) => Math.min(Math.max(fraction, 0.012), 0.988);

export const isEchoed = (event) => ECHOED.includes(event.type);

/** The worker's dots, with `events` applied. `selected` is the index of the point in hand. */
export function echo(dots, selected, events) {
  if (!events.length) return dots;
  const columns = Object.keys(NO_DOTS);
  let rows = Array.from(dots.u, (_, i) => Object.fromEntries(columns.map((c) => [c, dots[c][i]])));
  let held = rows.find((row) => row.index === selected);
  const at = (u, v) => rows.findLast((row) => row.index >= 0 && row.u === u && row.v === v);
  const look = { size: rows.find((row) => row.index >= 0)?.size ?? 11, alpha: 1, shape: "circle" };
  for (const { type, u, v } of events) {
    if (type === "add" || type === "spray") {
      held = { ...look, u: inside(u), v: inside(v), index: Infinity, fill: "data", edge: "paper" };
      rows.push(held);
    } else if (type === "grab") held = at(u, v);
    else if (type === "pull") held = undefined;
    else if (type === "clear") rows = [];
    else if (type === "move" && held) {
      const rings = rows.filter((row) => row.index < 0 && row.u === held.u && row.v === held.v);
      for (const row of [held, ...rings]) Object.assign(row, { u: inside(u), v: inside(v) });
    } else if (type === "erase" || type === "delete") {
      const gone = type === "erase" ? at(u, v) : held;
      rows = rows.filter((row) => row !== gone);
    }
  }
  return Object.fromEntries(columns.map((c) => [c, rows.map((row) => row[c])]));
}
