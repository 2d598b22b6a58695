// Light or dark: the system's choice, until the address or the button says otherwise.
import { attempt } from "./progress.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const html = document.documentElement;

export function followTheme(recolour = () => {}) {
  system.addEventListener("change", recolour);
  new MutationObserver(recolour).observe(html, { attributeFilter: ["data-theme"] });
  document.querySelector("[data-theme-switch]")?.addEventListener("click", () => {
    const dark = html.dataset.theme ? html.dataset.theme === "dark" : system.matches;
    html.dataset.theme = dark ? "light" : "dark";
    // mode.js reads it, before the next page's first paint.
    attempt(() => localStorage.setItem("likelihood-lab/theme/v1", html.dataset.theme));
  });
}
