// Unknowns in groups, with what can be done to a whole group.

import { ApiError, readOutages, readPage, readReferences } from "./api.js";
import { closeBulk, preview } from "./bulk.js";
import { byId, counted, el, fill, moment, place, refill } from "./dom.js";
import { CAUSES, filterForm } from "./filters.js";

/** @typedef {Record<string, string>} Query */

/** Counting reads every unknown, so the page then rests this many times as long as that took. */
const REST = 20;

const showFilter = filterForm(byId("outage-filter"), ["words", "route", "cause", "from", "to"]);

/** @type {{query: Query, dueAt: number}} */
let shown = { query: {}, dueAt: 0 };

/** @param {boolean} open */
export function openOutages(open) {
  byId("outages").hidden = !open;
  byId("panes").hidden ||= open;
  const { words, ...filter } = showFilter();
  const resultId = place().get("result_id");
  byId("outage-filter").hidden = Boolean(resultId);
  shown = {
    query: resultId ? { result_id: resultId, route: filter.route ?? "" } : { ...filter, q: words ?? "" },
    dueAt: 0,
  };
  refill(byId("outage-groups"), null, () => el("p", { class: "empty" }, "Counting…"));
  fill(byId("outage-error"));
  closeBulk();
}

/** @param {Operator} operator */
export async function refreshOutages(operator) {
  const mine = shown;
  if (byId("outages").hidden || byId("outage-list").hidden) {
    mine.dueAt = 0;
    return;
  }
  const began = Date.now();
  if (began < mine.dueAt) {
    return;
  }
  mine.dueAt = Number.POSITIVE_INFINITY;
  try {
    const answer = await (mine.query.result_id ? readPage({ ...mine.query, limit: "200" }) : readOutages(mine.query));
    if (mine === shown) {
      refill(byId("outage-groups"), answer, () =>
        "groups" in answer ? groups(answer, mine.query, operator) : correction(answer, mine.query, operator),
      );
    }
  } finally {
    mine.dueAt &&= began + REST * (Date.now() - began);
  }
}

/** @type {(outages: Outages, filter: Query, operator: Operator) => Content} */
function groups(outages, filter, operator) {
  const all = { ...filter, state: "unknown" };
  const unlisted = outages.groups - outages.items.length;
  if (outages.count === 0 && !outages.stopped_early) {
    return el(
      "p",
      { class: "empty" },
      Object.values(filter).some(Boolean) ? "No unknown matches." : "No outcome is unknown.",
    );
  }
  return [
    el(
      "div",
      { class: "all" },
      el(
        "h2",
        {},
        `${outages.stopped_early ? "At least " : ""}${counted(outages.count, "unknown")} in ${counted(outages.groups, "group")}`,
      ),
      fileActions(all, operator),
    ),
    outages.searched_to &&
      el(
        "p",
        { class: "caution" },
        "Counting stopped early. Those before ",
        moment(outages.searched_to),
        " are not counted. Filter by time to see them.",
      ),
    outages.items.map((outage) => group(outage, all, operator)),
    unlisted > 0 && el("p", { class: "hint" }, `Not shown: ${counted(unlisted, "smaller group")}. Filter to see them.`),
  ];
}

/** @type {(outage: Outage, all: Query, operator: Operator) => HTMLElement} */
function group({ route, cause, from, to, count, checkable, stamped }, all, operator) {
  const query = { ...all, route, cause, from, to };
  const resolves = operator.can.includes("resolve");
  /** @type {(action: string, label: string) => HTMLElement} */
  const button = (action, label) => el("button", { class: action, click: () => preview(action, query) }, label);
  const [first, last] = [moment(from), moment(to)];
  return el(
    "section",
    { class: "outage", role: "group", "aria-label": `${route}, ${CAUSES[cause]}, from ${first.textContent}` },
    el("h3", {}, `${counted(count, "unknown")} on `, el("code", {}, route)),
    el("p", {}, `${CAUSES[cause]}, `, first, first.textContent !== last.textContent && [" to ", last]),
    stamped < count &&
      el(
        "p",
        { class: "hint" },
        `${stamped === 0 ? "No" : "Not every"} write carried a reference, so search the target by what was sent.`,
      ),
    // What can do no harm comes first. What settles stands apart, at the same place in every group.
    el(
      "div",
      { class: "all" },
      el(
        "p",
        { class: "actions" },
        el("a", { href: `#${new URLSearchParams(query)}` }, "List them"),
        exportButton(query, "Export as CSV"),
        resolves && checkable > 0 && button("reconcile", "Check again…"),
      ),
      el(
        "p",
        { class: "actions" },
        resolves && button("completed", "They took effect…"),
        resolves && operator.can.includes("approve") && button("not_applied", "They had no effect…"),
      ),
    ),
  );
}

/** @type {(page: Page, filter: Query, operator: Operator) => Content} */
function correction(page, filter, operator) {
  const many = `${page.next ? "At least " : ""}${counted(page.items.length, "operation")}`;
  return el(
    "section",
    { class: "outage" },
    el("h3", {}, `${many} with the result id `, el("code", {}, filter.result_id)),
    el("p", {}, "To correct them, export them, fill in each one's own result id, and send the file back."),
    fileActions({ ...filter, state: "completed" }, operator),
  );
}

/** @type {(query: Query, operator: Operator) => HTMLElement} */
function fileActions(query, operator) {
  const change = () => {
    const file = input.files?.[0];
    input.value = "";
    return file && preview("completed", query, file);
  };
  const input = el("input", { type: "file", class: "unseen", accept: ".csv,.tsv,.txt,text/*", change });
  return el(
    "p",
    { class: "actions" },
    exportButton(query, "Export all as CSV"),
    operator.can.includes("resolve") && el("label", { class: "upload" }, "Settle from a file…", input),
  );
}

/** @type {(query: Query, label: string) => HTMLElement} */
function exportButton(query, label) {
  const button = el("button", { class: "export", click }, label);
  async function click() {
    button.disabled = true;
    fill(byId("outage-error"));
    try {
      const parts = [];
      /** @type {string | null} */
      let next = "";
      while (next !== null) {
        const page = await readReferences({ ...query, order: "oldest", limit: "200", cursor: next });
        parts.push(page.csv);
        next = page.next;
      }
      const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
      el("a", { href, download: "semel-references.csv" }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (thrown) {
      fill(byId("outage-error"), `Nothing was exported. ${ApiError.of(thrown).message}`);
    }
    button.disabled = false;
  }
  return button;
}
