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

/** Dots come in long runs of one look, and Bokeh would spell it out to the canvas for each. */
function styleOnChange(glyph) {
  const resets = ["fill", "line"].map((part) => {
    const visual = glyph.visuals[part];
    const style = visual.set_vectorize.bind(visual);
    let colour, alpha;
    visual.set_vectorize = (ctx, i) => {
      const [colours, alphas] = [visual[`${part}_color`], visual[`${part}_alpha`]];
      if (colours.get(i) !== colour || alphas.get(i) !== alpha) style(ctx, i);
      [colour, alpha] = [colours.get(i), alphas.get(i)];
    };
    return () => (colour = undefined);
  });
  // No dot is hatched.
  glyph.visuals.hatch.apply = () => false;
  const paint = glyph._paint.bind(glyph);
  glyph._paint = (...parts) => {
    resets.forEach((reset) => reset());
    paint(...parts);
  };
}

const same = (one, other) =>
  one === other || (one?.every && one.length === other?.length && one.every((each, i) => same(each, other[i])));

/** In a drag marks move and keep their looks, which Bokeh would read afresh, colour by colour. */
function restyleOnChange(glyph) {
  const restyle = glyph.set_visuals.bind(glyph);
  const columns = [...glyph._iter_visuals()].flatMap((property) => property.get_value()?.field ?? []);
  let looks;
  glyph.model.change.connect(() => (looks = null));
  glyph.set_visuals = (source, indices) => {
    const now = [indices.size, ...columns.map((name) => source.data[name])];
    if (!same(now, looks)) restyle(source, indices);
    looks = now;
  };
}

/** `prepare` runs before each paint. Gives `remeasure`, for when the axes' labels or fonts change. */
export function makeBrisk(view, prepare) {
  patchOnce();
  Object.defineProperty(view, "base_font_size", { value: view.base_font_size });

  // Bokeh waits on a timer before it asks for a frame, and so misses many.
  let frame = null;
  let rearranged = false;
  const paintSoon = () => {
    if (frame) return frame;
    // A callback of its own, since Bokeh takes in new data only after the present one returns.
    requestAnimationFrame(prepare);
    return (frame = new Promise(requestAnimationFrame).then(() => {
      frame = null;
      if (rearranged) view.update_layout();
      view._needs_layout ||= rearranged;
      rearranged = false;
      view.repaint();
    }));
  };
  view.throttled_paint = Object.assign(paintSoon, { stop: view.throttled_paint.stop });
  // A new margin would be laid out and painted at once, before the rest of its picture is in.
  view.invalidate_layout = () => {
    rearranged = true;
    paintSoon();
  };

  // Bokeh draws half a pixel off the grid, and a clip with soft edges slows all that is inside it.
  const paintLevel = view._paint_levels.bind(view);
  view._paint_levels = (ctx, level, box, clipped) => paintLevel(ctx, level, box.translate(-0.5, -0.5), clipped);

  for (const renderer of view.renderer_views.values()) {
    if (!renderer.glyph) continue;
    // Python sends little that lies outside the frame, so searching for it costs more than it saves.
    renderer.glyph._mask_data = null;
    renderer.glyph._index_data = () => {};
    Object.defineProperty(renderer.glyph, "_index_size", { value: 0 });
    const paint = renderer._paint.bind(renderer);
    renderer._paint = (ctx) => renderer.glyph.data_size && paint(ctx);
    if (renderer.glyph.model.type === "Scatter") styleOnChange(renderer.glyph);
    restyleOnChange(renderer.glyph);
    // Nothing is attached to the empty element that would follow the marks around.
    renderer.update_position = () => {};
    for (const variant of UNUSED_VARIANTS) Object.assign(renderer[variant], IDLE);
  }

  const measured = new Map();
  for (const axis of view.axis_views) {
    const measure = () => Reflect.get(Object.getPrototypeOf(axis), "extents", axis);
    Object.defineProperty(axis, "extents", { get: () => measured.get(axis) ?? measured.set(axis, measure()).get(axis) });
  }
  return { paintSoon, remeasure: () => measured.clear() };
}
