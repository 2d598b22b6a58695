// The lab page: its gestures, its address, and the public `lab` object.
import { followAddress } from "./address.js";
import { Bridge } from "./bridge.js";
import { listenForData } from "./data.js";
import { listenToKeys, listenToPointer } from "./pointer.js";
import { followTheme } from "./theme.js";

const bridge = new Bridge();
const { send, figures, widgets } = bridge;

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

const plain = (value) =>
  value === undefined
    ? null
    : JSON.parse(JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? Array.from(part) : part)));

window.lab = {
  getState: () => plain(bridge.values.state),
  getResult: () => plain(bridge.values.result) ?? { mle: null, map: null, notes: [] },
  setState: async (values) => bridge.request({ type: "set", values: structuredClone(values ?? null) }),
};

followTheme();
listenForData(bridge);
bridge.start({ type: "start", fragment: location.hash.slice(1) });
followAddress(bridge);
