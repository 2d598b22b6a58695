// Tells the page around a frame how tall the frame should be, in Canvas's words and in H5P's.
import { framed } from "./attention.js";

// Pixels of a frame's height that its borders may take.
const BORDERS = 4;
const html = document.documentElement;

/** Returns a function that reports at once; given true, even a height that was reported before. */
export function reportHeight(mayTell) {
  const asked = new Set();
  let told;
  let frameHeight = innerHeight;
  // Once the frame is seen to follow us, the layout stops following the frame.
  addEventListener("resize", () => {
    if (innerHeight === frameHeight) return;
    frameHeight = innerHeight;
    html.toggleAttribute("data-fitted", [...asked].some((height) => Math.abs(height - innerHeight) <= BORDERS));
  });

  function report(again) {
    // The site's own layout fills whatever height it is given.
    if (!framed || !html.hasAttribute("data-embed") || !mayTell()) return;
    // Not scrollHeight, which is never less than the frame's own height and so could only grow.
    const height = Math.ceil(html.getBoundingClientRect().height);
    if (!height || (height === told && !again)) return;
    asked.add((told = height));
    parent.postMessage({ subject: "lti.frameResize", height }, "*");
    parent.postMessage({ context: "h5p", action: "resize", scrollHeight: height }, "*");
  }
  new ResizeObserver(() => report()).observe(html);
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.context === "h5p" && data.action === "ready") report(true);
  });
  return report;
}
