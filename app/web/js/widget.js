// One Panel widget: built when it first shows, and kept in step with the worker both ways.
import { embed } from "./bokeh.js";

const sheet = document.getElementById("widget-css").content.textContent;
let pressed = false;
let held = null;

addEventListener("pointerdown", () => (pressed = true), true);
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, () => {
    pressed = false;
    held?.letGo();
  }, true);
}

export class Widget {
  properties = {};
  #model = null;
  #building = null;
  #writing = false;
  #slider = null;
  #spoken = "";

  constructor(element, send) {
    this.element = element;
    this.name = element.dataset.widget;
    this.send = send;
  }

  get built() {
    return (this.#building ??= this.#build());
  }

  /** Writes what the worker sent, unless the student has the widget in hand. */
  set(properties) {
    if (held === this) return;
    Object.assign(this.properties, properties);
    this.#writing = true;
    this.#model?.setv(this.properties);
    this.#writing = false;
  }

  /** A slider knows only its position, which may be a logarithm; `text` is its real value. */
  speak(text = this.#spoken) {
    this.#spoken = text;
    if (this.#slider && this.#slider.getAttribute("aria-valuetext") !== text) this.#slider.setAttribute("aria-valuetext", text);
  }

  letGo() {
    held = null;
    this.send({ type: "release", touched: this.name });
  }

  #moved(property, slides) {
    if (this.#writing) return;
    const position = (this.properties[property] = this.#model[property]);
    if (pressed && slides) held = this;
    this.send({ type: "widget", name: this.name, touched: this.name, position, held: held === this });
  }

  async #build() {
    const view = await embed(this.name, this.element, (model) => {
      this.#model = model;
      model.stylesheets = [sheet];
      this.set({});
      const property = "active" in model.properties ? "active" : "value";
      const slides = "step" in model.properties;
      model.properties[property].change.connect(() => this.#moved(property, slides));
    });
    const { label } = this.element.dataset;
    for (const input of view.shadow_el.querySelectorAll("[role=slider], select, [type=text], [type=checkbox]")) {
      input.setAttribute("aria-label", label);
      input.setAttribute("aria-description", this.element.parentElement.title);
    }
    this.#slider = view.shadow_el.querySelector("[role=slider]");
    // It writes its position there on each move, just before it calls this.
    this.#slider?.closest(".noUi-target").noUiSlider.on("update", () => this.speak());
  }
}
