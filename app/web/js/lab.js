// The lab page: its gestures, its address, and the public `lab` object.
import { followAddress, opening } from "./address.js";
import { exposeLab } from "./api.js";
import { Bridge } from "./bridge.js";
import { listenForData } from "./data.js";
import { recolour } from "./figure.js";
import { listenToKeys, listenToPointer } from "./pointer.js";
import { listenToSharing } from "./share.js";
import { followTheme } from "./theme.js";
import { listenToWindow } from "./window.js";

const start = await opening("start");
const bridge = new Bridge();
const { send, figures, widgets } = bridge;

listenToWindow(figures.plot, send, document.querySelector(".window-tools"));
const tool = () => window.boot.config.tools[widgets.tool.properties.active];
for (const [name, figure] of Object.entries(figures)) {
  listenToPointer(name, figure, send, name === "plot" ? tool : () => null);
}
listenToKeys(figures.plot, send);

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
bridge.start(start);
const stored = followAddress(bridge);
exposeLab(bridge, stored);
