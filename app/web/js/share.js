// The Share menu: the link, and the files that the worker writes.
import { teachAddress } from "./framing.js";
import { copy, download } from "./handover.js";
import { claim, forgetAllBut } from "./storage.js";

const PNG_SCALE = 2;

async function rasterised(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** Every colour of the theme, as it is now. */
function colours() {
  const { style } = [...document.styleSheets[0].cssRules].find((rule) => rule.selectorText === ":root");
  const now = getComputedStyle(document.documentElement);
  const names = [...style].filter((name) => name.startsWith("--"));
  return Object.fromEntries(names.map((name) => [name.slice(2), now.getPropertyValue(name).trim()]));
}

export function listenToSharing(bridge) {
  const part = (name) => document.querySelector(`[data-share="${name}"]`);
  const written = async (event) => {
    await bridge.request(event);
    return bridge.values.export;
  };
  const save = ({ name, text }, type) => download(name, text, type);
  const plot = () => {
    const { width, height } = bridge.figures.plot.area.getBoundingClientRect();
    const size = [Math.max(width, 480), Math.max(height, 300)].map(Math.round);
    return written({ type: "export", form: "plot", picture: "plot", size, colours: colours() });
  };
  const actions = {
    async link() {
      // Mid-change the address bar can lag behind the worker.
      if (bridge.channel.unanswered.length) await bridge.request({ type: "continue" });
      const { fragment, key } = bridge.values.link;
      part("link").value = `${location.href.split("#")[0]}#${fragment}`;
      await copy(part("link"), part("status"));
      if (key) await claim(key);
    },
    teach: () => location.assign(teachAddress(bridge)),
    async forget() {
      await forgetAllBut(bridge.values.link.key);
      part("status").textContent = "Forgotten. Only the points on screen are kept.";
      bridge.watchers.link({ key: bridge.values.link.key });
    },
    csv: async () => save(await written({ type: "export", form: "points" }), "text/csv"),
    "left-out": async () => save(await written({ type: "export", form: "left-out" }), "text/csv"),
    svg: async () => save(await plot(), "image/svg+xml"),
    png: async () => download("plot.png", await rasterised((await plot()).text)),
    async python() {
      const { text, needs_points } = await written({ type: "script" });
      part("script").value = text;
      part("needs-points").hidden = !needs_points;
      part("script").closest("dialog").showModal();
      await actions.copyPython();
    },
    copyPython: () => copy(part("script"), part("script-status")),
    savePython: () => save({ name: "fit.py", text: part("script").value }),
  };
  addEventListener("click", async ({ target }) => {
    const button = target.closest?.("[data-export]");
    if (button?.matches(".sheet > button")) button.closest("details").open = false;
    try {
      await actions[button?.dataset.export]?.();
    } catch (error) {
      bridge.say(`That could not be done: ${error.message.replace(/\.$/, "")}.`);
    }
  });
  part("link").closest("details").addEventListener("toggle", () => {
    part("link").hidden = true;
    part("status").textContent = "";
  });
}
