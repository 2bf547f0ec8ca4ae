// The stop switch: a banner for each pause, and a dialog that pauses, resumes and shows the journal.

import { ApiError, changePause, readPage, readPauses } from "./api.js";
import { announce, askForRefresh, byId, counted, el, fill, moment, refill } from "./dom.js";

const JOURNAL_LINES = 10;

/** @type {Pauses | null} */
let latest = null;

/** @param {string | null} route */
const scope = (route) => (route === null ? "all routes" : el("bdi", {}, route));

/** @type {(pauses: PauseChange[], route: string) => boolean} */
const cover = (pauses, route) => pauses.some((pause) => (pause.route ?? route) === route);

/** @param {string} route */
export const isPaused = (route) => cover(latest?.paused ?? [], route);

export async function refreshPauses() {
  const pauses = await readPauses();
  const changed = JSON.stringify(pauses.paused) !== JSON.stringify(latest?.paused ?? []);
  latest = pauses;
  if (changed) {
    // The list and the open operation show it too.
    askForRefresh();
  }
  byId("pause").hidden = !pauses.may_pause_all && pauses.may_pause.length === 0;
  refill(byId("pauses"), pauses.paused, () => pauses.paused.map(banner));
}

/** @param {PauseChange} pause */
function banner(pause) {
  return el(
    "div",
    { class: "banner danger pause", role: "alert" },
    el(
      "p",
      {},
      el("b", {}, "Sends are paused on ", scope(pause.route), ". "),
      [el("bdi", {}, pause.operator), " paused them at ", moment(pause.at)],
      pause.note ? [": ", el("bdi", {}, pause.note)] : ".",
    ),
    pause.allowed && el("button", { click: () => askToResume(pause.route) }, "Resume…"),
  );
}

/** @param {string | null} route */
async function askToResume(route) {
  const filter = { state: "ready", route: route ?? "" };
  // Whoever may not list them may still resume.
  const waiting = await readPage({ ...filter, limit: "200" }).catch(() => null);
  const consequence = "A write that waits is then sent when its agent repeats it, or at once if Semel has saved it.";
  const staying = (latest?.paused ?? []).filter(
    (pause) => pause.route !== route && (route === null || pause.route === null),
  );
  const released = waiting && { ...waiting, items: waiting.items.filter((item) => !cover(staying, item.action)) };
  const releasesAny = route === null || staying.length === 0;
  const content = [
    staying.map((pause) => el("p", {}, el("b", {}, "Sends stay paused on ", scope(pause.route), "."))),
    releasesAny && [el("p", {}, consequence), released && backlog(released, filter)],
  ];
  ask("resume", ["Resume sends on ", scope(route)], content, () => route);
}

/** @type {(waiting: Page, filter: Record<string, string>) => Content} */
function backlog({ items, next }, filter) {
  const atLeast = next ? "at least " : "";
  const saved = items.filter((item) => item.delivery?.status === "pending").length;
  const href = `#${new URLSearchParams({ view: "recent", ...filter })}`;
  return (
    (items.length > 0 || next) &&
    el(
      "p",
      { class: "caution" },
      `Waiting: ${atLeast}${counted(items.length, "write")}. `,
      saved > 0 && el("b", {}, `Semel sends ${atLeast}${saved} by itself. `),
      el("a", { href, click: closeDialog }, "List them, and cancel what must not go out"),
    )
  );
}

const closeDialog = () => document.querySelector("dialog")?.close();

/** @param {Pauses} pauses */
function askToPause(pauses) {
  const routes = pauses.may_pause_all ? [null, ...pauses.may_pause] : pauses.may_pause;
  const options = routes.map((route) =>
    el("option", {}, route === "unmatched" ? "Writes that match no route" : (route ?? "All routes")),
  );
  const choice = el("select", { id: "pause-route" }, options);
  const content = [
    el("p", {}, "Every Semel stops sending within two seconds. Replays and reads go on."),
    el("label", {}, el("span", {}, "Route"), choice),
  ];
  ask("pause", "Pause sends", content, () => routes[choice.selectedIndex] ?? null);
}

/** @type {(change: "pause" | "resume", title: Content, content: Content, route: () => string | null) => void} */
function ask(change, title, content, route) {
  if (document.querySelector("dialog[open]")) {
    return;
  }
  const heading = el("h2", { id: "pause-title", tabindex: -1 }, title);
  const note = el("input", { id: "pause-note", maxlength: 1000, autocomplete: "off" });
  const error = el("p", { class: "error", role: "alert" });
  const confirm = el("button", { class: "primary" }, change === "pause" ? "Pause" : "Resume");
  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await changePause(change, route(), note.value);
      announce(change === "pause" ? "Sends are paused." : "The pause is lifted.");
      dialog.close();
      // The banner's button, which had the focus, is about to go.
      byId("pause").focus();
    } catch (refusal) {
      fill(error, ApiError.of(refusal).message);
    }
    confirm.disabled = false;
    askForRefresh();
  };
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { id: "pause-dialog", "aria-labelledby": "pause-title", close: () => dialog.remove() },
    el(
      "form",
      { class: "confirm", submit },
      heading,
      content,
      el("label", {}, el("span", {}, "A note for the journal (optional)"), note),
      error,
      el("p", { class: "actions" }, confirm, el("button", { type: "button", click: closeDialog }, "Back")),
    ),
    journal(latest?.journal ?? []),
  );
  byId("console").append(dialog);
  dialog.showModal();
  // Enter in a field would resume before the person has read what waits.
  if (change === "resume") {
    heading.focus();
  }
}

/** @param {PauseChange[]} changes */
function journal(changes) {
  const lines = changes.slice(-JOURNAL_LINES).map(({ at, operator, event, route, note }) => {
    const why = note && [": ", el("bdi", {}, note)];
    return el("li", {}, moment(at), " ", el("bdi", {}, operator), ` ${event} `, scope(route), why);
  });
  return lines.length > 0 && el("ol", { class: "hint", "aria-label": "Latest pauses" }, lines.reverse());
}

byId("pause").addEventListener("click", () => latest && askToPause(latest));
addEventListener("signed-out", closeDialog);
