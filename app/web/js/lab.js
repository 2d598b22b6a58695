// The lab page: its gestures, its address, and the public `lab` object.
import { followAddress, opening } from "./address.js";
import { exposeLab } from "./api.js";
import { Bridge } from "./bridge.js";
import { listenForData } from "./data.js";
import { recolour } from "./figure.js";
import { arrival, followFrame } from "./framing.js";
import { listenToPointer } from "./pointer.js";
import { listenToSharing } from "./share.js";
import { followTheme } from "./theme.js";
import { listenToWindow } from "./window.js";

const start = await opening("start");
const bridge = new Bridge();
const { send, figures, widgets } = bridge;

listenToWindow(figures.plot, send, document.querySelector(".window-tools"));
// Until the worker has read an instructor's limits, the points may turn out to be fixed.
const points = () => bridge.values.limits?.points ?? (document.documentElement.hasAttribute("data-limited") ? "fixed" : "edit");
const tool = () => (points() === "fixed" ? null : window.boot.config.tools[widgets.tool.properties.active]);
// Where none may be added, a press on empty plot takes hold of nothing.
const gesture = (event) => send(event.type === "add" && points() === "move" ? { ...event, type: "grab" } : event);
for (const [name, figure] of Object.entries(figures)) {
  listenToPointer(name, figure, gesture, name === "plot" ? tool : () => null);
}

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const typing = event.composedPath()[0].matches?.("[type=text], textarea");
  if (typing || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  event.preventDefault();
  send({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
});

followTheme(recolour);
listenForData(bridge);
listenToSharing(bridge);
followFrame(bridge, { page: "lab", back: "Start again" });
bridge.resume = () => ({ ...bridge.values.state, visit: arrival(bridge) });
bridge.start(start);
const stored = followAddress(bridge);
exposeLab(bridge, stored);
