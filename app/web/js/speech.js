// The page's text as it should be heard: MathML in words, and each new sentence said once.

const SIGNS = {
  "=": "equals", "≈": "is about", "−": "minus", "-": "minus", "+": "plus", "·": "times", "×": "times", "/": "over",
  "∑": "the sum of", "∏": "the product of", "∫": "the integral of", "∇": "the gradient of", "∝": "is proportional to",
  "∼": "is drawn from", "∣": "given", "≥": "is at least", "≤": "is at most", ">": "is more than", "<": "is less than",
  "←": "becomes", "…": "and so on", "⋯": "and so on", "(": "open bracket", ")": "close bracket", "[": "open bracket",
  "]": "close bracket", "ŷ": "y hat", "∞": "infinity",
};
const FENCES = { "|": ["the size of", "end size"], "‖": ["the norm of", "end norm"] };
const POWERS = { 2: "squared", 3: "cubed", "⊤": "transpose", "+": "pseudo-inverse", "′": "prime" };
const ACCENTS = { "^": "hat", "¯": "bar", "―": "bar", "‾": "bar", "~": "tilde", "∼": "tilde" };
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

const inNumber = (text) =>
  text
    .replace(/×10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)/g, (_, power) => ` times 10 to the ${[...power].map((c) => "0123456789−"[RAISED.indexOf(c)]).join("")}`)
    .replaceAll("−", "minus ");

export function formulaInWords(math) {
  const unclosed = new Set();
  const isLong = (node) => node.querySelectorAll("mi, mn, mo, mtext").length > 1;
  const ended = (node, ending) => `${say(node)}${isLong(node) ? `, ${ending},` : ""}`;
  const power = (node) => POWERS[node.textContent] ?? `to the power ${ended(node, "end power")}`;
  const operator = (node) => SIGNS[node.textContent]?.match(/^(the (?:sum|product|integral)) of$/)?.[1];

  function indexed(base, below, above) {
    if (!operator(base)) return `${say(base)} sub ${say(below)} ${above ? power(above) : ""}`;
    return `${operator(base)} ${above ? `from ${say(below)} to ${say(above)}` : `over ${say(below)}`} of`;
  }

  function say(node) {
    const parts = [...node.children];
    const [first, second] = parts;
    const text = node.textContent.trim();
    switch (node.localName) {
      case "mn":
        return inNumber(text);
      case "mi":
      case "mo":
      case "mtext":
        if (!(text in FENCES)) return SIGNS[text] ?? text;
        return unclosed.delete(text) ? `, ${FENCES[text][1]},` : unclosed.add(text) && FENCES[text][0];
      case "mfrac":
        if (node.getAttribute("linethickness") === "0") return `${say(first)} choose ${say(second)}`;
        if (!parts.some(isLong)) return `${say(first)} over ${say(second)}`;
        return `the fraction ${say(first)}, over ${say(second)}, end fraction,`;
      case "msqrt":
        return `the square root of ${parts.map(say).join(" ")}${isLong(node) ? ", end root," : ""}`;
      case "msup":
        return `${say(first)} ${power(second)}`;
      case "mover":
        return `${say(first)} ${ACCENTS[second.textContent] ?? `under ${say(second)}`}`;
      case "munder":
        return operator(first) ? indexed(...parts) : `${say(first)} over all ${say(second)} of`;
      case "msub":
      case "msubsup":
      case "munderover":
        return indexed(...parts);
      case "mtable":
        return parts.map((row, at) => `row ${at + 1}: ${[...row.children].map(say).join(", ")};`).join(" ");
      default:
        return parts.map(say).join(" ");
    }
  }
  return say(math).replace(/\s+/g, " ").replace(/ ?(, ?)+/g, ", ").replace(/^[, ]+|[, ]+$/g, "");
}

/** For screen readers that know no MathML, and for the name of a button that holds a formula. */
export function labelFormulas() {
  for (const math of document.querySelectorAll("math")) {
    const words = formulaInWords(math);
    if (math.getAttribute("aria-label") !== words) math.setAttribute("aria-label", words);
  }
}

function heard(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
  if (!node.matches?.(":not(button, [hidden], [aria-hidden])") || !node.getClientRects().length) return "";
  if (node.matches("math, [role=img]")) return node.getAttribute("aria-label") ?? "";
  const inside = [...node.childNodes].map(heard).join("");
  return node.matches("p, div, li, tr") ? `\n${inside}\n` : node.matches("td, th") ? `${inside} ` : inside;
}

const sentencesOf = (text) => text.split(/\n|(?<=[.!?])\s+/).map((each) => each.trim()).filter(Boolean);

export class Announcer {
  #known = new Set();

  constructor(region) {
    this.region = region;
  }

  /** Says the sentences of `texts` and of the page that were not there last time. */
  update(texts, silently) {
    const now = new Set([...texts, ...Array.from(document.querySelectorAll("[data-spoken]"), heard)].flatMap(sentencesOf));
    // A passage that the page has just focused is being read out already.
    const focused = document.querySelector(":is(.after, li):focus");
    const read = focused ? sentencesOf(heard(focused)) : [];
    const fresh = [...now].filter((sentence) => !this.#known.has(sentence) && !read.includes(sentence));
    this.#known = now;
    if (fresh.length && !silently) this.say(fresh.map((each) => (/[.!?:]$/.test(each) ? each : `${each}.`)).join(" "));
  }

  say(text) {
    // A new node is read even if its text is the same as the last.
    this.region.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
  }
}
