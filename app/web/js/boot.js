// Inlined at the top of the page: starts Python at once, and reports progress and failure
// without depending on any other file.
window.boot = (() => {
  const config = { ...JSON.parse(document.getElementById("config").textContent), base: location.href };
  const html = document.documentElement;
  const retries = new Set();
  const parsed = new Promise((resolve) => document.addEventListener("readystatechange", resolve));
  const status = (name) => document.querySelector(`[data-status="${name}"]`);
  const reload = () => location.reload();
  let worker, patience;

  const unfit = location.protocol === "file:"
    ? "It cannot run from a file. Put this folder on a web server, or run “python3 -m http.server” in it."
    : !(window.DecompressionStream && window.WebAssembly?.Tag) &&
      "This browser is too old, or has WebAssembly turned off. Use Chrome 112, Firefox 114, Safari 16.4 or later.";
  // In a frame, nothing large is fetched until it comes into view.
  const seen = new Promise((resolve) => {
    if (unfit) return;
    if (top === self) return resolve();
    new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && resolve()).observe(html);
  });
  const boot = { config, seen, fail, lose, start, python: false, onpython() {}, onreply() {}, onlost() {} };
  boot.post = (request) => worker.postMessage({ request });

  async function progress(text, fraction) {
    if (!status("bar")) await parsed;
    status("text").textContent = text;
    status("bar").value = fraction;
  }

  async function fail(cause, retry) {
    retries.add(retry);
    if (!status("retry")) await parsed;
    status("cause").textContent = cause;
    status("retry").onclick = () => {
      html.dataset.lab = "loading";
      config.again = true;
      const again = [...retries];
      retries.clear();
      again.forEach((each) => each());
    };
    html.dataset.lab = "failed";
  }

  /** Ends the worker. `onlost` returns true if it has seen to a new one. */
  function lose(cause) {
    clearTimeout(patience);
    worker.terminate();
    worker.onmessage = worker.onerror = null;
    const wasRunning = boot.python;
    boot.python = false;
    if (!boot.onlost(cause, wasRunning)) fail(cause, start);
    else if (html.dataset.lab === "ready") html.dataset.lab = "loading";
  }

  function start() {
    // A sandboxed frame has no origin, and may start a worker only from a data: address.
    const address = origin === "null"
      ? `data:text/javascript,${encodeURIComponent(config.worker)}`
      : URL.createObjectURL(new Blob([config.worker], { type: "text/javascript" }));
    worker = new Worker(address, { type: "module" });
    const expect = () => {
      clearTimeout(patience);
      patience = setTimeout(lose, 8 * config.patience, "Python did not start. The device may be short of memory.");
    };
    expect();
    worker.onerror = (error) => {
      error.preventDefault();
      lose(`The script that runs Python failed. ${error.message ?? ""}`);
    };
    worker.onmessage = ({ data }) => {
      if (data.progress) {
        progress(...data.progress);
        expect();
      } else if (data.failed) lose(data.failed);
      else if (data.started) {
        clearTimeout(patience);
        boot.python = true;
        boot.onpython();
      } else boot.onreply(data);
    };
    worker.postMessage({ config });
  }

  function awaitScripts() {
    const broken = () => fail("The page’s own scripts could not be loaded.", reload);
    const stalled = setTimeout(broken, config.patience);
    const listening = new AbortController();
    addEventListener("error", ({ target, filename }) => {
      if (target.matches?.("script[data-essential]") || filename?.includes("/assets/")) broken();
    }, { capture: true, signal: listening.signal });
    boot.scriptsArrived = () => {
      clearTimeout(stalled);
      listening.abort();
      if (retries.delete(reload) && !retries.size) html.dataset.lab = "loading";
    };
  }

  // A picture of the opening example must not stand in for a link to other data.
  html.toggleAttribute("data-stale", !["", config.opening].includes(location.hash.slice(1)));

  if (unfit) fail(unfit, reload);
  else awaitScripts();
  seen.then(start);
  return boot;
})();
