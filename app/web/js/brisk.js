// Spares Bokeh the work that it would repeat on every paint, so that four plots can follow a drag.
// These are internals of the one version of Bokeh that the site ships.

// Bokeh keeps these copies of every glyph up to date for its own tools, of which we use none.
const UNUSED_VARIANTS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const IDLE = { set_data() {}, set_visuals() {}, after_visuals() {}, map_data() {} };

let patched = false;

function patchOnce() {
  if (patched) return;
  patched = true;
  // Each renderer rewrites its style sheet on each paint, and the browser restyles it all.
  const { prototype: sheet } = Bokeh.require("core/dom").InlineStyleSheet;
  const update = sheet._update;
  sheet._update = function (css) {
    if (css !== this.css) update.call(this, css);
  };
  // Each colour and font is first looked for in a CSS variable of Bokeh's, and we set none.
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
}

/** Returns a function to call whenever the axes' labels or fonts change. */
export function makeBrisk(view) {
  patchOnce();
  Object.defineProperty(view, "base_font_size", { value: view.base_font_size });

  // Bokeh waits on a timer before it asks for a frame, and so misses many.
  let frame = null;
  const paintSoon = () =>
    (frame ??= new Promise(requestAnimationFrame).then(() => {
      frame = null;
      view.repaint();
    }));
  view.throttled_paint = Object.assign(paintSoon, { stop: view.throttled_paint.stop });

  for (const renderer of view.renderer_views.values()) {
    if (!renderer.glyph) continue;
    // Python sends little that lies outside the frame, so searching for it costs more than it saves.
    renderer.glyph._mask_data = null;
    // Nothing is attached to the empty element that would follow the marks around.
    renderer.update_position = () => {};
    for (const variant of UNUSED_VARIANTS) Object.assign(renderer[variant], IDLE);
  }

  const measured = new Map();
  for (const axis of view.axis_views) {
    const measure = () => Reflect.get(Object.getPrototypeOf(axis), "extents", axis);
    Object.defineProperty(axis, "extents", { get: () => measured.get(axis) ?? measured.set(axis, measure()).get(axis) });
  }
  return () => measured.clear();
}
