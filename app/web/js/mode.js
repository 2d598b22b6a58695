// Inlined at the top of every page: says how the page is shown, before its first paint.
{
  const asked = new URLSearchParams(location.search).get("embed");
  document.documentElement.toggleAttribute("data-embed", asked === null ? parent !== window : asked !== "0");
}
