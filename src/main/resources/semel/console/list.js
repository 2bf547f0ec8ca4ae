// The list beside the open operation.

import { readCounts, readPage } from "./api.js";
import { age, askForRefresh, byId, el, fill, inputById, link, refill } from "./dom.js";
import { filterForm } from "./filters.js";
import { startSearch } from "./search.js";
import { badges, standing } from "./standing.js";

/** @typedef {{title: string, about: string, empty: string, query: Record<string, string>}} View */

/** @type {Record<string, View>} */
const VIEWS = {
  waiting: {
    title: "Needs a person",
    about: "Approvals, unknowns and stopped deliveries, oldest first.",
    empty: "Nothing needs a person. Anything that does will appear here.",
    query: { view: "waiting", order: "oldest" },
  },
  approved: {
    title: "Approved, not sent",
    about: "Oldest first. If its approval runs out, a write needs a person again.",
    empty: "No approved write is waiting to be sent.",
    query: { view: "approved", order: "oldest" },
  },
  recent: {
    title: "Recent operations",
    about: "Every protected write, newest first.",
    empty: "No write has come through yet.",
    query: {},
  },
  suppressed: {
    title: "Repeats held back",
    about: "If a repeat was really new work, mark it as a false block.",
    empty: "No repeat has been held back lately.",
    query: { view: "suppressed" },
  },
  duplicates: {
    title: "Possible duplicates",
    about: "Identical or similar requests that were sent as new work, and signs of a second effect.",
    empty: "There is no sign of a duplicate.",
    query: { view: "possible_duplicates" },
  },
};

/** @type {(q: string) => View} */
const searchFor = (q) => ({
  title: "Search",
  about: `Operations with “${q}”. Whole names and ids come first, then the newest.`,
  empty: "Nothing matches. Each word must begin a word of the summary, intent, event or parameters.",
  query: { q },
});

/** @type {(event: string) => View} */
const eventView = (event) => ({
  title: "Event",
  about: `What “${event}” has done, oldest first.`,
  empty: "This event has made no write, or its records have expired.",
  query: { event, order: "oldest" },
});

const showFilter = filterForm(byId("list-filter"), ["route", "state", "cause", "from", "to"]);

/** @type {{key: string | null, view: View, pages: number, items: Item[], search?: ReturnType<typeof startSearch>}} */
let shown = { key: null, view: VIEWS.waiting, pages: 1, items: [] };
/** @type {string | null} */
let selected = null;
/**
 * The list as it stood when the open operation was first seen in it. A decision moves that, or takes it out.
 * @type {string[]}
 */
let order = [];
let rounds = 0;

export const firstListed = () => shown.items[0]?.operation_id;

/** The operation that followed the open one and is still listed. After the last come those that were skipped. */
export function nextListed() {
  const listed = shown.items.map((item) => item.operation_id).filter((id) => id !== selected);
  const following = order.slice(order.indexOf(selected ?? "") + 1);
  return following.find((id) => listed.includes(id)) ?? listed.find((id) => !order.includes(id)) ?? listed.at(0);
}

/** @type {(name: string | null, search: string | null, event: string | null, operationId: string | null) => void} */
export function openList(name, search, event, operationId) {
  const viewName = name && Object.hasOwn(VIEWS, name) ? name : "waiting";
  // These two have a page of their own. Behind it, this list only keeps its count.
  const tabName = name === "observed" || name === "outages" ? name : viewName;
  const listName = search ? `search ${search}` : event ? `event ${event}` : tabName;
  const filter = showFilter();
  const key = JSON.stringify([listName, filter]);
  const cameFrom = selected;
  order = operationId === selected && key === shown.key ? order : [];
  selected = operationId;
  if (key !== shown.key) {
    const view = search ? searchFor(search) : event ? eventView(event) : VIEWS[viewName];
    const empty = Object.keys(filter).length === 0 ? view.empty : "Nothing matches within this filter.";
    shown = { key, view: { ...view, empty, query: { ...view.query, ...filter } }, pages: 1, items: [] };
    inputById("search").value = search ?? "";
    fill(byId("list-title"), shown.view.title);
    fill(byId("list-about"), shown.view.about);
    fill(byId("list-empty"));
    byId("more").hidden = true;
    for (const tab of document.querySelectorAll("nav a")) {
      tab.ariaCurrent = tab.getAttribute("data-view") === listName ? "page" : null;
    }
    if (search) {
      searchAgain();
    }
  } else if (cameFrom && !selected) {
    document.getElementById(`row-${cameFrom}`)?.querySelector("a")?.focus();
  }
  drawRows();
}

/** @type {(view: View, pages: number) => Promise<{items: Item[], more: boolean}>} */
async function read(view, pages) {
  /** @type {Map<string, Item>} */
  const items = new Map();
  /** @type {string | null} */
  let next = "";
  for (let page = 0; page < pages && next !== null; page++) {
    const answer = await readPage({ ...view.query, cursor: next });
    for (const item of answer.items) {
      items.set(item.operation_id, item);
    }
    next = answer.next;
  }
  return { items: [...items.values()], more: next !== null };
}

export function searchAgain() {
  const search = startSearch(shown.view.query, () => {
    if (shown.search === search) {
      drawList(search.items(), search.hasMore(), search.status());
    }
    return shown.search === search;
  });
  shown.search = search;
  search.more();
}

export async function refreshList() {
  const round = ++rounds;
  const { view, pages, search } = shown;
  const [counts, listed] = await Promise.all([
    readCounts(),
    search ? search.refresh(selected) : !byId("panes").hidden && read(view, pages),
  ]);
  if (round !== rounds) {
    return;
  }
  const waiting = counts.awaiting_approval + counts.unknown + counts.delivery_stopped;
  const count = waiting === 0 ? "" : waiting.toLocaleString("en-GB") + (counts.complete ? "" : "+");
  refill(byId("count"), count, () => count);
  document.title = count ? `(${count}) Semel` : "Semel";
  if (search && search === shown.search) {
    shown.items = search.items();
    drawRows();
  } else if (listed) {
    drawList(listed.items, listed.more, "");
  }
}

/** @type {(items: Item[], more: boolean, status: Content) => void} */
function drawList(items, more, status) {
  shown.items = items;
  const empty = items.length > 0 ? "" : more ? "Nothing so far. There is more to look through." : shown.view.empty;
  const line = byId("list-empty");
  // The same words again would be read aloud again.
  if (line.textContent !== (status || empty)) {
    fill(line, status || empty);
  }
  byId("more").hidden = !more;
  drawRows();
}

/** A row that stays keeps its element, and with it the keyboard's focus. */
function drawRows() {
  if (order.length === 0 && shown.items.some((item) => item.operation_id === selected)) {
    order = shown.items.map((item) => item.operation_id);
  }
  const rows = byId("rows");
  const wanted = shown.items.map((item) => {
    const id = `row-${item.operation_id}`;
    const row = document.getElementById(id) ?? el("li", { id });
    const anchor = row.querySelector("a") ?? row.appendChild(el("a", {}));
    anchor.href = link({ op: item.operation_id });
    anchor.ariaCurrent = item.operation_id === selected ? "true" : null;
    refill(anchor, [item, standing(item), age(item.since)], () => rowOf(item));
    return row;
  });
  const kept = new Set(wanted.map((row) => row.id));
  for (const gone of [...rows.children].filter((row) => !kept.has(row.id))) {
    gone.remove();
  }
  wanted.forEach((row, index) => {
    if (rows.children[index] !== row) {
      rows.insertBefore(row, rows.children[index] ?? null);
    }
  });
}

/** @param {Item} item */
function rowOf(item) {
  // Warnings come first, because the end of the line may be cut off.
  const notes = [
    item.evidence === "redirect" && "only redirected",
    item.evidence === "accepted" && "only accepted",
    item.marks.includes("false_block") && "false block",
    ((item.repeat_of && !item.routine) || item.marks.includes("duplicates")) && "possible duplicate",
    item.action,
    item.event,
    item.account !== "single" && item.account,
    item.attempts > 1 && `${item.attempts} requests`,
  ];
  return [
    el("span", { class: "title" }, el("bdi", {}, item.title)),
    el(
      "span",
      { class: "notes" },
      notes.filter(Boolean).map((note) => el("bdi", {}, note)),
    ),
    el("time", { datetime: item.since }, age(item.since)),
    el("span", { class: "badges" }, badges(item)),
  ];
}

byId("more").addEventListener("click", () => {
  if (shown.search) {
    shown.search.more();
  } else {
    shown.pages++;
    askForRefresh();
  }
});
