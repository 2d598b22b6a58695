// The preview on the instructors' page: the real page, in a frame of the chosen size.
import { element } from "./handover.js";

export function followPreview(bridge, stand) {
  let frame;

  function fit() {
    if (!frame) return;
    const [width, height] = bridge.values.preview.size;
    const scale = Math.min(1, stand.clientWidth / width);
    const left = (stand.clientWidth - width * scale) / 2;
    Object.assign(frame.style, { width: `${width}px`, height: `${height}px`, scale, left: `${left}px` });
    stand.style.height = `${height * scale}px`;
  }
  addEventListener("resize", fit);

  function open(src) {
    frame = element("iframe", { src, title: "Preview", allow: "clipboard-write" });
    frame.onload = ({ target }) => {
      const page = target.contentDocument?.defaultView;
      page?.addEventListener("lab:address", () => bridge.send({ type: "teach-set-up", fragment: page.location.hash.slice(1) }));
    };
    stand.replaceChildren(frame);
  }

  function show(address) {
    const shown = frame?.contentDocument;
    if (shown?.documentElement.dataset.lab !== "ready" || shown.location.pathname !== new URL(address).pathname) return open(address);
    // The same page takes a new address without starting Python again.
    shown.defaultView.history.replaceState(null, "", address);
    for (const type of ["popstate", "hashchange"]) shown.defaultView.dispatchEvent(new Event(type));
  }

  bridge.watchers.preview = (changed) => {
    if ("turn" in changed) show(bridge.values.preview.address);
    fit();
  };
}
