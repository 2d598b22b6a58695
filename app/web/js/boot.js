// Inlined at the top of the page: starts Python at once, and reports progress and failure
// without depending on any other file.
window.boot = (() => {
  const config = JSON.parse(document.getElementById("config").textContent);
  const absolute = (path) => new URL(path, location.href).href;
  const html = document.documentElement;
  const retries = new Set();
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const status = (name) => document.querySelector(`[data-status="${name}"]`);
  let worker;

  const boot = { config, absolute, fail, python: false, onpython() {}, onreply() {}, onlost() {} };
  boot.post = (request) => worker.postMessage({ request });

  async function progress(text, fraction) {
    if (!status("bar")) await parsed;
    status("text").textContent = text;
    if (fraction === undefined) status("bar").removeAttribute("value");
    else status("bar").value = fraction;
  }

  async function fail(cause, retry) {
    retries.add(retry);
    if (!status("retry")) await parsed;
    status("cause").textContent = cause;
    status("retry").onclick = () => {
      html.dataset.lab = "loading";
      const again = [...retries];
      retries.clear();
      again.forEach((each) => each());
    };
    html.dataset.lab = "failed";
  }

  function lose(cause) {
    worker?.terminate();
    boot.python = false;
    boot.onlost();
    fail(cause, start);
  }

  function start() {
    const url = absolute(config.worker);
    // A sandboxed frame has no origin, and may start a worker only from a data: address.
    const source = origin === "null" ? `data:text/javascript,import ${JSON.stringify(url)}` : url;
    worker = new Worker(source, { type: "module" });
    const silent = () => lose(`The download of ${config.worker} has stalled.`);
    const patience = setTimeout(silent, config.patience);
    worker.onerror = (error) => {
      clearTimeout(patience);
      error.preventDefault();
      lose(`The script that runs Python (${config.worker}) failed. ${error.message ?? ""}`);
    };
    worker.onmessage = ({ data }) => {
      clearTimeout(patience);
      if (data.progress) progress(...data.progress);
      else if (data.failed) lose(data.failed);
      else if (data.started) {
        boot.python = true;
        boot.onpython();
      } else boot.onreply(data);
    };
    worker.postMessage({ config, base: location.href });
  }

  // A picture of the opening example must not stand in for a link to other data.
  html.toggleAttribute("data-stale", !["", config.opening].includes(location.hash.slice(1)));
  addEventListener("error", ({ target }) => {
    if (!target.matches?.("script[data-essential]")) return;
    fail("The page’s own scripts could not be loaded.", () => location.reload());
  }, true);

  const reload = () => location.reload();
  if (location.protocol === "file:") {
    fail("The lab cannot run from a file. Serve this folder: likelihood-lab serve.", reload);
  } else if (!window.DecompressionStream || !window.WebAssembly) {
    fail("This browser is too old. Use Chrome 112, Firefox 114, Safari 16.4 or later.", reload);
  } else start();
  return boot;
})();
