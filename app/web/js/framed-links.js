// In a frame, a link must not replace the activity, nor add a step to the course page's history.
import { framed } from "./attention.js";
import { openTab } from "./handover.js";

export function keepLinksOut() {
  if (!framed) return;
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]:not([download])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // A lesson goes from step to step by itself.
    const within = link.getAttribute("href").startsWith("#");
    if (within && link.closest("article")) return;
    event.preventDefault();
    if (within) location.replace(link.href);
    else openTab(link.href);
  });
}
