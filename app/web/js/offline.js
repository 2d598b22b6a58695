// Has the site kept for use offline. A frame is no use without the page around it, so it does not ask.

// The first moments belong to what the student does, and to the views.
const QUIET = 2000;

export function keepOffline() {
  if (top !== self || origin === "null") return;
  const keeper = new URL("../keeper.js", import.meta.url);
  // Where the browser refuses, the site still works online.
  setTimeout(() => navigator.serviceWorker?.register(keeper).catch(() => {}), QUIET);
}
