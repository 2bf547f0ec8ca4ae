// One operation. What a person is deciding on is never replaced without their asking.

import { aftermath } from "./aftermath.js";
import { ApiError, readOperation } from "./api.js";
import { choicesForm } from "./choices.js";
import { announce, byId, el, fill, link, refill } from "./dom.js";
import { facts, reference } from "./facts.js";
import { nextListed } from "./list.js";
import { parameters } from "./parameters.js";
import { precondition } from "./precondition.js";
import { sharedResultWarning } from "./shared.js";
import { badges, heldByPause, standing } from "./standing.js";
import { timeline } from "./timeline.js";

/**
 * One version of an operation as it stands on the page.
 * @typedef {object} Drawing
 * @property {Operation} operation
 * @property {Operation} latest the last that was read, which may be a newer version
 * @property {Operation} [seen] the revision that was on the screen before this one
 * @property {string} [outcome] what came of the operator's last decision
 * @property {ReturnType<typeof choicesForm>} form
 * @property {HTMLElement} notice
 * @property {(same: Operation) => void} follow redraws what changes within a version
 */

const pane = byId("detail");

/** @type {{id?: string | null, drawing?: Drawing, reads: number}} */
let open = { reads: 0 };

/** @param {string | null} id */
export function openDetail(id) {
  if (id !== open.id) {
    open = { id, reads: 0 };
    fill(pane, !id && el("p", { class: "empty" }, "Choose an operation to see what happened to it."));
  }
}

export async function refreshDetail() {
  const mine = open;
  if (!mine.id || mine.drawing?.form.busy()) {
    return;
  }
  const read = ++mine.reads;
  try {
    const latest = await readOperation(mine.id);
    if (mine === open && read === mine.reads && !mine.drawing?.form.busy()) {
      update(latest);
    }
  } catch (thrown) {
    const error = ApiError.of(thrown);
    if (error.status !== 404) {
      throw error;
    }
    if (mine === open) {
      open = { id: mine.id, reads: 0 };
      fill(pane, back(), el("p", { class: "empty" }, error.message));
    }
  }
}

/** @param {Operation} operation */
const offersApproval = (operation) => operation.choices.some((choice) => choice.decision === "approve");

/** @param {Operation} latest */
function update(latest) {
  const { drawing } = open;
  if (!drawing) {
    draw(latest, { focus: true });
    return;
  }
  const shown = drawing.operation;
  const revised = latest.revision !== shown.revision;
  const asksAgain = revised && latest.state === "awaiting_approval" && offersApproval(shown);
  if (latest.version === shown.version) {
    drawing.follow(latest);
  } else if (asksAgain || (latest.state === shown.state && drawing.form.touched())) {
    holdBack(drawing, latest);
  } else {
    const news = newsOf(drawing, latest);
    draw(latest, { focus: drawing.form.touched(), ...(news ? { news } : { outcome: drawing.outcome }) });
  }
}

/** @param {Operation} operation */
const wentWrong = (operation) => operation.state === "failed" || operation.delivery?.stopped === true;

/**
 * Says what took the decision away from the operator, or changed what it is about.
 * @type {(drawing: Drawing, latest: Operation) => string | undefined}
 */
function newsOf({ operation: shown, form, outcome }, latest) {
  /** @param {Operation} operation */
  const lastDecision = (operation) => operation.journal.filter((entry) => entry.operator).at(-1);
  const decision = lastDecision(latest);
  const sentences = [
    latest.revision !== shown.revision && "The agent changed the parameters while you had this open.",
    decision && decision.at !== lastDecision(shown)?.at && `${decision.text} while you had this open.`,
    form.refused() && "Your decision was not recorded.",
    outcome && wentWrong(latest) && !wentWrong(shown) && `${outcome} But the write has not gone through.`,
  ];
  return sentences.filter(Boolean).join(" ") || (form.touched() ? "It changed while you had it open." : undefined);
}

/**
 * @param {Drawing} drawing
 * @param {Operation} latest
 */
function holdBack(drawing, latest) {
  const what =
    latest.revision === drawing.operation.revision
      ? "This operation has changed since you opened it."
      : "The agent has changed the parameters since you opened this.";
  const review = () => draw(drawing.latest, { focus: true });
  drawing.latest = latest;
  drawing.form.lock();
  refill(drawing.notice, what, () => [el("span", {}, what), el("button", { click: review }, "Show it as it is now")]);
}

/**
 * @param {Operation} operation
 * @param {Choice} choice
 */
function decided(operation, choice) {
  if (operation.operation_id === open.id) {
    const outcome = choice.decision === "reconcile" ? "A check was asked for." : "Your decision is recorded.";
    open.reads++;
    draw(operation, { focus: true, outcome });
    announce(`${outcome} ${operation.explanation}`);
  }
}

const back = () => el("a", { class: "back", href: link({ op: null }) }, "← Back to the list");

/** @type {(title: string, content: Content) => HTMLElement} */
const section = (title, content) => el("section", {}, el("h3", {}, title), content);

/** @param {Operation} operation */
function parametersTitle(operation) {
  if (["in_flight", "completed", "failed", "unknown"].includes(operation.state)) {
    return operation.precondition?.holds === false ? "What the agent asked for" : "What was sent";
  }
  return operation.state === "cancelled" ? "What the agent asked for" : "What would be sent";
}

/**
 * The first sentence is the heading.
 * @param {Operation} operation
 */
function sentencesOf({ title, explanation }) {
  const end = explanation.indexOf(". ", title.length) + 1 || explanation.length;
  return { first: [el("bdi", {}, title), explanation.slice(title.length, end)], rest: explanation.slice(end + 1) };
}

function nextLink() {
  const address = () => link({ op: nextListed() ?? null });
  // The list may have been read again since the link was drawn.
  /** @type {HTMLElement} */
  const anchor = el(
    "a",
    { href: address(), click: () => anchor.setAttribute("href", address()) },
    "Next in the list →",
  );
  return nextListed() && anchor;
}

/**
 * @param {Operation} operation
 * @param {{focus?: boolean, outcome?: string, news?: string}} how
 */
function draw(operation, { focus, outcome, news }) {
  const before = open.drawing;
  const seen = before?.operation.revision === operation.revision ? before.seen : before?.operation;
  const onward = el("span", {});
  const since = el("div", {});
  const state = el("p", { class: "badges" });
  const heading = el("h2", { tabindex: -1, "aria-describedby": "more-explanation" });
  const more = el("p", { id: "more-explanation" });
  const pause = el("p", { class: "caution paused" }, "Its route is paused. Nothing is sent until somebody resumes it.");
  const journal = timeline();
  const record = el("dl", { class: "facts" });
  const notice = el("div", { class: "changed-notice", role: "alert" });
  const form = choicesForm(operation, decided);

  /** @param {Operation} same */
  function follow(same) {
    const { first, rest } = sentencesOf(same);
    refill(state, standing(same), () => badges(same));
    refill(heading, same.explanation, () => first);
    refill(more, rest, () => rest);
    pause.hidden = !heldByPause(same);
    refill(record, [same.attempts, same.sends, same.next_check_at], () => facts(same));
    refill(since, [same.answer, same.answer_note, same.held_back], () => aftermath(same));
    journal.show(same.journal);
    form.offer(same.choices);
    refill(onward, nextListed() ?? null, nextLink);
  }

  open.drawing = { operation, latest: operation, seen, outcome, form, notice, follow };
  follow(operation);
  const main = [
    outcome && el("p", { class: "outcome" }, el("span", {}, outcome), onward),
    news && el("p", { class: "outcome news", role: "alert" }, el("span", {}, news), onward),
    state,
    el("div", { class: "explanation" }, heading, more, pause),
    operation.evidence === "operator" && sharedResultWarning(operation, true).element,
    operation.state === "unknown" && reference(operation),
    section(parametersTitle(operation), parameters(operation, seen)),
    precondition(operation),
    since,
    form.element,
  ];
  const aside = [section("Journal", journal.element), section("Record", record)];
  fill(pane, back(), el("div", { class: "columns" }, el("div", {}, main), el("aside", {}, aside)), notice);
  if (focus) {
    heading.focus({ preventScroll: true });
    pane.scrollTo(0, 0);
    scrollTo(0, 0);
  }
}
