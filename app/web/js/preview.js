// The preview on the instructors' page: the real page, in a frame of the chosen size.

export function followPreview(bridge, stand) {
  const frame = stand.querySelector("iframe");

  function fit() {
    const [width, height] = bridge.values.preview?.size ?? [900, 600];
    const scale = Math.min(1, stand.clientWidth / width);
    Object.assign(frame.style, { width: `${width}px`, height: `${height}px`, scale, left: `${(stand.clientWidth - width * scale) / 2}px` });
    stand.style.height = `${height * scale}px`;
  }
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(stand.parentElement);

  function show(address) {
    const page = frame.contentWindow;
    if (page.location.pathname !== new URL(address).pathname) return page.location.replace(address);
    // The same page takes a new address without starting Python again.
    page.history.replaceState(null, "", address);
    if (page.document.documentElement.dataset.lab !== "ready") return page.location.reload();
    for (const type of ["popstate", "hashchange"]) page.dispatchEvent(new Event(type));
  }

  frame.addEventListener("load", () => {
    const page = frame.contentWindow;
    page.addEventListener("lab:address", () => bridge.send({ type: "teach-set-up", fragment: page.location.hash.slice(1) }));
  });
  bridge.watchers.preview = (changed) => {
    if ("size" in changed) fit();
    if ("turn" in changed) show(bridge.values.preview.address);
  };
}
