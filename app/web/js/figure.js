// Paints the layers of app/lab/layers.py with Bokeh, in the colours of the current theme.
import { embed } from "./bokeh.js";
import { makeBrisk } from "./brisk.js";

const COLOUR_COLUMNS = ["role", "fill", "edge"];
const SOURCES = ["areas", "squares", "lines", "dots", "labels"];
const AXES = ["x_axis", "y_axis"];
// Pixels below the drawing area of a plot whose horizontal axis has no title.
const UNTITLED_BOTTOM = 22;
// What is measured in pixels, and so grows with --mark-scale: columns, then properties by model.
const PIXEL_COLUMNS = ["size", "width", "dash", "dx", "dy"];
const AXIS_PIXELS = ["major_label_text_font_size", "axis_label_text_font_size", "axis_label_standoff"];
const PIXEL_PROPERTIES = {
  figure: ["min_border_left", "min_border_right", "min_border_top", "min_border_bottom"],
  x_axis: AXIS_PIXELS,
  y_axis: AXIS_PIXELS,
  lettering: ["text_font_size"],
  dotting: ["line_width"],
};

/** A number, a length in px, or any nesting of lists of them, times `scale`. */
function scaled(size, scale) {
  if (typeof size === "number") return size * scale;
  if (typeof size === "string") return `${parseFloat(size) * scale}px`;
  return size.map?.((each) => scaled(each, scale)) ?? scaled(size.value, scale);
}

let colours = {};
const figures = new Set();
const colour = (role) =>
  (colours[role] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${role}`).trim() || "transparent");

export function recolour() {
  colours = {};
  figures.forEach((figure) => figure.repaint());
}

export class Figure {
  layers = {};
  #doc = null;
  #models = {};
  #model = (name) => (this.#models[name] ??= this.#doc.get_model_by_name(name));
  #building = null;
  #plot = null;
  #scale = 1;
  /** PIXEL_PROPERTIES as they were built, by model. */
  #unscaled = {};
  #brisk = null;
  /** Layers that Bokeh has yet to be given. A drag may replace one several times in a frame. */
  #fresh = new Set();
  /** The drawing area's height over its width. */
  #aspect = 1;

  constructor(element) {
    this.element = element;
    this.area = element.querySelector(".area");
    figures.add(this);
  }

  /** Resolves once Bokeh has taken over from the picture that came with the page. */
  get built() {
    return (this.#building ??= this.#build());
  }

  get begun() {
    return this.#building !== null;
  }

  set(name, layer) {
    this.layers[name] = layer;
    if (name === "description") this.area.setAttribute("aria-label", layer);
    if (this.#brisk) {
      this.#fresh.add(name);
      this.#brisk.paintSoon();
    } else if (this.#doc) this.#paint(name);
    else if (name === "dots") this.#sketchDots();
  }

  repaint() {
    if (!this.#doc) return;
    const model = this.#model;
    this.#scale = parseFloat(getComputedStyle(this.element).getPropertyValue("--mark-scale")) || 1;
    for (const [name, properties] of Object.entries(PIXEL_PROPERTIES)) {
      const sizes = (this.#unscaled[name] ??= Object.fromEntries(properties.map((p) => [p, model(name)[p]])));
      for (const [property, size] of Object.entries(sizes)) {
        const grown = scaled(size, this.#scale);
        // Bokeh takes only whole numbers for margins.
        model(name)[property] = Number.isInteger(size) ? Math.round(grown) : grown;
      }
    }
    this.#brisk?.remeasure();
    const ink = colour("muted");
    for (const axis of AXES) {
      model(axis).setv({ major_label_text_color: ink, axis_label_text_color: ink });
      model(`${axis}_grid`).grid_line_color = colour("grid");
    }
    model("lettering").background_fill_color = colour("paper");
    Object.keys(this.layers).forEach((name) => this.#paint(name));
  }

  async #build() {
    const view = await embed("figure", this.element.querySelector(".canvas"), (plot, doc) => {
      [this.#doc, this.#plot] = [doc, plot];
      this.repaint();
    });
    this.#brisk = makeBrisk(view, () => this.#fresh.forEach((name) => this.#paint(name)));
    // Long tick labels push the drawing area aside; the pointer layer must follow it.
    const align = () => {
      const { left, top, width, height } = view.frame.bbox;
      if (width <= 0 || height <= 0) return;
      const right = view.bbox.width - left - width;
      this.area.style.inset = `${top}px ${right}px ${view.bbox.height - top - height}px ${left}px`;
      this.#aspect = height / width;
      if (this.layers.squares?.u.length) this.#paint("squares");
    };
    view.model.properties.inner_width.change.connect(align);
    view.model.properties.inner_height.change.connect(align);
    await view.ready;
    align();
    this.area.querySelector("svg")?.remove();
    document.fonts.ready.then(() => {
      this.#brisk?.remeasure();
      view.invalidate_layout();
    });
  }

  #paint(name) {
    const layer = this.layers[name];
    this.#fresh.delete(name);
    if (SOURCES.includes(name)) {
      const data = { ...layer };
      if (name === "squares") data.far = layer.u.map((u, i) => u + (u < 0.5 ? 1 : -1) * Math.abs(layer.v[i] - layer.to[i]) * this.#aspect);
      for (const column of COLOUR_COLUMNS) if (column in data) data[column] = data[column].map(colour);
      for (const column of PIXEL_COLUMNS) if (column in data) data[column] = scaled(data[column], this.#scale);
      this.#model(name).setv({ data }, { check_eq: false, sync: false });
    } else if (AXES.includes(name)) {
      const axis = this.#model(name);
      axis.ticker.ticks = layer.at;
      const major_label_overrides = new Map(layer.at.map((at, i) => [at, layer.text[i]]));
      axis.setv({ axis_label: layer.label, major_label_overrides });
      this.#brisk?.remeasure();
      const bottom = layer.label ? this.#unscaled.figure.min_border_bottom : UNTITLED_BOTTOM;
      if (name === "x_axis") this.#plot.min_border_bottom = Math.round(bottom * this.#scale);
    }
  }

  /** Until Bokeh arrives, the student's points are drawn into the page's own picture. */
  #sketchDots() {
    const { u, v, size, fill } = this.layers.dots;
    const circle = (_, i) =>
      `<circle cx="${100 * u[i]}%" cy="${100 * (1 - v[i])}%" r="${size[i] / 2}"
        fill="${colour(fill[i])}" stroke="${colour("paper")}" stroke-width="1.5"/>`;
    const group = this.area.querySelector("[data-dots]");
    if (group) group.innerHTML = Array.from(u, circle).join("");
  }
}
