// Builds the page. Every string becomes a text node, with the characters that hide or reorder text made visible.

const DECEPTIVE = /([\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800])/u;

export const STATES = {
  awaiting_approval: "Awaiting approval",
  denied: "Denied",
  cancelled: "Cancelled",
  ready: "Ready",
  in_flight: "In flight",
  completed: "Completed",
  failed: "Failed",
  unknown: "Outcome unknown",
};

/** @param {string} id one that index.html has */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {"token" | "search"} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * An element. An attribute that is a function listens for that event; one that is null or false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (value !== null && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, children);
  return element;
}

/** @type {(element: Element, ...children: Content[]) => void} */
export const fill = (element, ...children) => element.replaceChildren(...nodesOf(children));

/** @type {(content: Content) => (Node | string)[]} */
function nodesOf(content) {
  if (Array.isArray(content)) {
    return content.flatMap(nodesOf);
  }
  return typeof content === "string" ? visible(content) : content ? [content] : [];
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Redraws only if `data` differs from last time, which leaves focus, selection and screen readers in peace.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Content} draw
 */
export function refill(element, data, draw) {
  const text = JSON.stringify(data);
  if (drawn.get(element) !== text) {
    drawn.set(element, text);
    fill(element, draw());
  }
}

/** @type {(text: string) => (Node | string)[]} */
function visible(text) {
  return text.split(DECEPTIVE).map((part, index) => {
    if (index % 2 === 0) {
      return part;
    }
    const code = (part.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return el("span", { class: "unprintable", title: "An invisible or control character" }, `U+${code}`);
  });
}

/** @param {Item} item */
export const target = (item) => item.destination.replace(/:(80|443)$/, "");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} stamp */
export function age(stamp) {
  const minutes = Math.floor((Date.now() - Date.parse(stamp)) / 60_000);
  if (minutes < 60) {
    return minutes < 1 ? "just now" : `${minutes} min ago`;
  }
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}

/** @param {string} stamp */
export function moment(stamp) {
  const date = new Date(stamp);
  /** @type {Intl.DateTimeFormatOptions} */
  const day = date.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
  const text = date.toLocaleString("en-GB", { ...day, hour: "2-digit", minute: "2-digit", second: "2-digit" });
  return el("time", { datetime: stamp, title: date.toString() }, text);
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export const announce = (text) => fill(byId("announcement"), text);

export const askForRefresh = () => dispatchEvent(new Event("refresh"));

/** Where the operator is: `view`, `q` and `op` in the address's fragment. */
export const place = () => new URLSearchParams(location.hash.slice(1));

/**
 * The address of the present place with some parts changed.
 * @param {Record<string, string | null>} changes
 */
export function link(changes) {
  const there = place();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) {
      there.delete(name);
    } else {
      there.set(name, value);
    }
  }
  return `#${there}`;
}
