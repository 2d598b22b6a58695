// Scrolling and focus that stop at the edge of a frame: the page around it is not ours to move.
export const framed = parent !== window;

/** `block` is "start" or "nearest". */
export function bringIntoView(element, block = "nearest") {
  if (!framed) return element.scrollIntoView({ block });
  const { top, bottom } = element.getBoundingClientRect();
  const { scrollMarginTop, scrollMarginBottom } = getComputedStyle(element);
  const toStart = top - parseFloat(scrollMarginTop);
  const toEnd = bottom + parseFloat(scrollMarginBottom) - innerHeight;
  scrollBy(0, block === "start" ? toStart : Math.min(toStart, Math.max(toEnd, 0)));
}

/** Moves the focus without scrolling; in a frame, only if the student is working in it. */
export function takeFocus(element) {
  if (!framed || document.hasFocus()) element?.focus({ preventScroll: true });
}
