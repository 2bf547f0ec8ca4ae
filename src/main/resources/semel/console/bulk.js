// The preview of one decision on many operations, and its result. Only what the preview holds is decided.

import { ApiError } from "./api.js";
import { announce, askForRefresh, byId, counted, el, fill } from "./dom.js";
import { match, rowsOf, run, select } from "./plan.js";

/** @import { Decision, Entry, Planned, Progress, Result } from "./plan.js" */

const FIRST_ROWS = 100;
const SKIPPED_MAY_HAVE_EFFECT =
  "A skipped write may have taken effect too. Read why each was skipped before you record that the rest had no effect.";

/** @type {Record<string, {decision: Decision, title: (many: string) => string, done: string}>} */
const ACTIONS = {
  reconcile: {
    decision: { decision: "reconcile" },
    title: (many) => `Check ${many} again`,
    done: "A check was asked for",
  },
  completed: {
    decision: { decision: "resolve", outcome: "completed" },
    title: (many) => `Record that ${many} took effect`,
    done: "Recorded as having taken effect",
  },
  not_applied: {
    decision: { decision: "resolve", outcome: "not_applied" },
    title: (many) => `Record that ${many} had no effect`,
    done: "Recorded as having had no effect",
  },
};

const panel = byId("bulk");
let opened = 0;
let storing = false;

/** While decisions are being stored it stays, so that their result is seen. */
export function closeBulk() {
  if (!storing) {
    opened++;
    panel.hidden = true;
    byId("outage-list").hidden = false;
  }
}

/** @type {(title: string, ...content: Content[]) => void} */
function show(title, ...content) {
  const heading = el("h2", { tabindex: -1 }, title);
  panel.hidden = false;
  byId("outage-list").hidden = true;
  fill(panel, heading, content);
  heading.focus();
}

/** It is not called Cancel, which is a decision. */
function leave() {
  const click = () => {
    closeBulk();
    byId("outages-title").focus();
    askForRefresh();
  };
  return el("button", { type: "button", class: "leave", click }, "Back to the outages");
}

/**
 * @param {string} action one of ACTIONS
 * @param {Record<string, string>} query chooses the operations
 * @param {File} [file] narrows them to those that it gives a result id
 */
export async function preview(action, query, file) {
  const mine = ++opened;
  const status = el("p", { role: "status" });
  /** @type {Progress} */
  const progress = (text) => {
    if (mine !== opened) {
      throw new ApiError(null, "Cancelled.");
    }
    fill(status, text);
  };
  show("Preparing a preview", status, leave());
  try {
    const rows = file && (await rowsOf(file, progress));
    const chosen = await select(query, progress);
    const { items, skipped } = rows ? match(rows, chosen) : { items: chosen, skipped: [] };
    const result = await run(ACTIONS[action].decision, items, true, progress);
    progress("");
    offer(action, query.route, { ...result, skipped: skipped.concat(result.skipped) });
  } catch (thrown) {
    if (mine === opened) {
      show("Nothing has changed", el("p", { class: "error", role: "alert" }, ApiError.of(thrown).message), leave());
    }
  }
}

/** @type {(action: string, route: string | undefined, previewed: Result) => void} */
function offer(action, route, { done, skipped, consequence }) {
  if (done.length === 0) {
    show("There is nothing to decide", leave(), entries("Skipped", skipped));
    return;
  }
  const title = ACTIONS[action].title(counted(done.length, "operation"));
  const note = el("textarea", { name: "note", maxlength: 1000, rows: 2, required: action !== "reconcile" });
  const sharing = done.filter((item) => item.shared);
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    note.value = note.value.trim();
    if (note.reportValidity()) {
      store(action, note.value, done, skipped);
    }
  };
  show(
    title,
    el(
      "p",
      { class: "hint" },
      route && ["On the route ", el("bdi", {}, route), ". "],
      "This is a preview. Nothing has changed yet. Any that changes from now on is skipped.",
    ),
    el(
      "form",
      { class: "confirm", submit },
      warning(action, consequence, done),
      sharing.length > 0 &&
        risk(
          `${counted(sharing.length, "operation")} would share a result id with another. Each write usually has its own.`,
          "The shared ids are right.",
        ),
      el(
        "label",
        {},
        el("span", {}, note.required ? "What you checked, for each journal" : "A note for each journal (optional)"),
        note,
      ),
      el("p", { class: "actions" }, el("button", { class: "primary", "data-choice": action }, title), leave()),
    ),
    entries("Will be skipped", skipped),
    entries(
      action === "reconcile" ? "Will be checked" : "Will be decided",
      sharing.concat(done.filter((item) => !item.shared)),
    ),
  );
}

/**
 * A result id shows that somebody has found the write. Without one, either outcome rests on the operator's word.
 * @type {(action: string, consequence: string, items: Planned[]) => HTMLElement}
 */
function warning(action, consequence, items) {
  if (action === "not_applied") {
    const resent = items.filter((item) => item.resent).length;
    const delivery =
      resent > 0 ? ` Semel sends ${resent} of them again by itself, right away unless sends are paused.` : "";
    return risk(consequence + delivery, "I have checked that none of them took effect.");
  }
  return action === "completed" && items.some((item) => !item.result_id)
    ? risk(consequence, "I have checked that all of them took effect.")
    : el("p", {}, consequence);
}

/** @type {(text: string, promise: string) => HTMLElement} */
const risk = (text, promise) =>
  el(
    "div",
    { class: "risk" },
    el("p", {}, text),
    el("label", {}, el("input", { type: "checkbox", required: true }), " ", promise),
  );

/** @type {(action: string, note: string, items: Planned[], leftOut: Entry[]) => Promise<void>} */
async function store(action, note, items, leftOut) {
  const status = el("p", { role: "status" });
  show("Keep this page open", status);
  storing = true;
  const result = await run({ ...ACTIONS[action].decision, note }, items, false, (text) => fill(status, text));
  storing = false;
  const skipped = result.skipped.concat(leftOut);
  const title = `${ACTIONS[action].done}: ${result.done.length}. Skipped: ${skipped.length}.`;
  const doubt = skipped.length > 0 && action === "completed" && el("p", { class: "caution" }, SKIPPED_MAY_HAVE_EFFECT);
  const decided = entries(action === "reconcile" ? "To be checked" : "Decided", result.done);
  show(title, doubt, leave(), entries("Skipped", skipped), decided);
  announce(title);
  askForRefresh();
}

/** @type {(title: string, all: (Entry & Partial<Planned>)[]) => Content} */
function entries(title, all) {
  const list = el("ul", { class: "entries" }, all.slice(0, FIRST_ROWS).map(entry));
  const showAll = () => {
    for (const item of all.slice(FIRST_ROWS)) {
      list.append(entry(item));
    }
    more.remove();
  };
  const more = el("button", { click: showAll, hidden: all.length <= FIRST_ROWS }, `Show all ${all.length}`);
  return all.length > 0 && el("section", {}, el("h3", {}, `${title}: ${all.length}`), list, more);
}

/** @param {Entry & Partial<Planned>} item */
function entry(item) {
  const name = el("code", {}, item.reference);
  return el(
    "li",
    {},
    el("bdi", {}, item.line !== undefined && `Line ${item.line}${item.title ? ": " : ""}`, item.title),
    item.operation_id ? el("a", { href: `#op=${item.operation_id}`, target: "_blank" }, name) : name,
    item.detail
      ? el("bdi", {}, item.detail)
      : item.result_id &&
          el(
            "span",
            {},
            el("code", {}, item.result_id),
            item.shared && [" ", el("span", { class: "badge danger" }, "Shared")],
          ),
  );
}
