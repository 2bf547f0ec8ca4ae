// The stop switch: a banner for each pause, and a dialog that pauses, resumes and shows the journal.

import { ApiError, changePause, readPauses } from "./api.js";
import { announce, askForRefresh, byId, el, fill, moment, refill } from "./dom.js";

const JOURNAL_LINES = 10;

/** @type {Pauses | null} */
let latest = null;

/** @param {string | null} route */
const scope = (route) => (route === null ? "all routes" : el("bdi", {}, route));

export async function refreshPauses() {
  const pauses = await readPauses();
  latest = pauses;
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
function askToResume(route) {
  const consequence = "A write that was held is sent when its agent repeats it, or when Semel delivers it.";
  ask("resume", ["Resume ", scope(route)], el("p", {}, consequence), () => route);
}

/** @param {Pauses} pauses */
function askToPause(pauses) {
  const routes = pauses.may_pause_all ? [null, ...pauses.may_pause] : pauses.may_pause;
  const options = routes.map((route) => el("option", {}, route ?? "All routes"));
  const choice = el("select", { id: "pause-route" }, options);
  const content = [
    el("p", {}, "Every Semel stops sending within two seconds. Replays and reads go on."),
    el("label", { for: "pause-route" }, "Route"),
    choice,
  ];
  ask("pause", "Pause sends", content, () => routes[choice.selectedIndex] ?? null);
}

/** @type {(change: "pause" | "resume", title: Content, content: Content, route: () => string | null) => void} */
function ask(change, title, content, route) {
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
      { submit },
      el("h2", { id: "pause-title" }, title),
      content,
      el("label", { for: "pause-note" }, "Note for the journal"),
      note,
      error,
      el("div", {}, confirm, el("button", { type: "button", class: "quiet", click: () => dialog.close() }, "Close")),
    ),
    journal(latest?.journal ?? []),
  );
  byId("console").append(dialog);
  dialog.showModal();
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
addEventListener("signed-out", () => document.getElementById("pause-dialog")?.remove());
