// Light or dark: the system's choice, until the address or the button says otherwise.
const system = matchMedia("(prefers-color-scheme: dark)");
const html = document.documentElement;

export function followTheme(recolour = () => {}) {
  system.addEventListener("change", recolour);
  new MutationObserver(recolour).observe(html, { attributeFilter: ["data-theme"] });
  document.querySelector("[data-theme-switch]")?.addEventListener("click", () => {
    const dark = html.dataset.theme ? html.dataset.theme === "dark" : system.matches;
    html.dataset.theme = dark ? "light" : "dark";
  });
}
