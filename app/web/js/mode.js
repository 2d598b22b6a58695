// Inlined at the top of every page: says how the page is shown, before its first paint.
