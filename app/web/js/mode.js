// Inlined at the top of every page: says how the page is shown, before its first paint.
// app/lab/options.py checks the query, and applies the rest of it.
{
  const html = document.documentElement;
  const savedTheme = () => {
    try {
      return localStorage.getItem("likelihood-lab/theme/v1");
    } catch {
      return html.dataset.theme;
    }
  };
  const show = () => {
    const given = Object.fromEntries(new URLSearchParams(location.search));
    const { embed, projector, only, theme, ...others } = (given.options ?? "1") === "1" ? given : {};
    const framed = parent !== window;
    html.toggleAttribute("data-framed", framed);
    html.toggleAttribute("data-projector", projector === "1");
    html.toggleAttribute("data-embed", embed !== "0" && (framed || embed === "1" || projector === "1"));
    html.toggleAttribute("data-only", only === "1");
    html.toggleAttribute("data-limited", ["controls", "views", "parts", "points"].some((name) => name in others));
    // A frame has no switch, so the site's would hold it to a choice that it cannot take back.
    const chosen = [theme, !framed && savedTheme()].find((each) => ["light", "dark"].includes(each));
    if (chosen) html.dataset.theme = chosen;
    else delete html.dataset.theme;
  };
  show();
  addEventListener("hashchange", show);
}
