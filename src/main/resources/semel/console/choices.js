// The form for a decision. It always posts the revision and version that it was drawn for.

import { ApiError, decide } from "./api.js";
import { askForRefresh, byId, el, fill, refill } from "./dom.js";
import { sharedResultWarning } from "./shared.js";

/**
 * What the operator has typed and not sent, by operation. Each choice has its own note, so that a reason to approve is
 * never journaled as a reason to deny.
 * @type {Map<string, {resultId: string, notes: Record<string, string>}>}
 */
const drafts = new Map();

/** @param {Choice} choice */
const keyOf = (choice) => choice.outcome ?? choice.decision;

/**
 * @param {Operation} operation
 * @param {(after: Operation, choice: Choice) => void} onDecided
 */
export function choicesForm(operation, onDecided) {
  const draft = drafts.get(operation.operation_id) ?? { resultId: "", notes: {} };
  const options = el("div", { class: "options", change: choose });
  const resultId = el("input", { name: "result_id", maxlength: 255, autocomplete: "off", spellcheck: "false" });
  const note = el("textarea", { name: "note", maxlength: 1000, rows: 2 });
  const noteLabel = el("span", {});
  const shared = sharedResultWarning(operation, false);
  resultId.addEventListener("input", () => shared.check(resultId.value.trim()));
  const resultField = el(
    "div",
    {},
    el("label", {}, el("span", {}, "Its result id at the target"), resultId),
    shared.element,
  );
  // By the time the button is in view, the heading may have scrolled away.
  const subject = el("p", { id: "subject" }, el("bdi", {}, operation.title));
  const confirm = el("button", { class: "primary", "aria-describedby": "subject", click: ignoreSecondTap });
  const error = el("p", { class: "error", role: "alert" });
  const details = el(
    "div",
    { class: "confirm" },
    resultField,
    el("label", {}, noteLabel, note),
    error,
    el("div", { class: "submit" }, subject, confirm),
  );
  const heading = el("h3", {}, operation.state === "completed" ? "Correct this record" : "Your decision");
  const fieldset = el("fieldset", {}, el("legend", {}, heading), whyNoApproval(operation), options, details);
  const element = el("form", { class: "decision", input: keepDraft, submit }, fieldset);
  /** @type {Choice[]} */
  let choices = [];
  let busy = false;
  let locked = false;
  let refused = false;

  const chosen = () =>
    choices.find((choice) => keyOf(choice) === options.querySelector(":checked")?.getAttribute("value"));

  /** @param {Choice[]} latest */
  function offer(latest) {
    const kept = chosen();
    choices = latest;
    // Where nothing waits, corrections that the operator may not make would only crowd the page.
    element.hidden = !choices.some((choice) => choice.allowed || operation.state !== "completed");
    refill(options, choices, () =>
      choices.map((choice) => option(choice, kept !== undefined && keyOf(kept) === keyOf(choice))),
    );
    adapt();
  }

  function choose() {
    const choice = chosen();
    note.value = (choice && draft.notes[keyOf(choice)]) ?? "";
    fill(error);
    adapt();
    confirm.scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} event */
  function keepDraft({ target }) {
    const choice = chosen();
    if (choice && target === note) {
      draft.notes[keyOf(choice)] = note.value;
    }
    draft.resultId = resultId.value;
    drafts.set(operation.operation_id, draft);
  }

  function adapt() {
    const choice = chosen();
    details.hidden = !choice;
    if (choice) {
      resultId.required = choice.requires.includes("result_id");
      resultField.hidden = !resultId.required;
      note.required = choice.requires.includes("note");
      refill(noteLabel, note.required, () =>
        note.required ? "What you checked, for the journal" : "A note for the journal (optional)",
      );
      refill(confirm, choice.label, () => (choice.outcome ? `Record: ${choice.label.toLowerCase()}` : choice.label));
      confirm.dataset.choice = keyOf(choice);
    }
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const choice = chosen();
    if (!choice || busy) {
      return;
    }
    busy = fieldset.disabled = true;
    fill(error);
    try {
      const after = await decide(operation.operation_id, choice.decision, {
        version: operation.version,
        revision: choice.requires.includes("revision") ? operation.revision : undefined,
        outcome: choice.outcome ?? undefined,
        result_id: resultId.required ? resultId.value : undefined,
        note: note.value,
      });
      drafts.delete(operation.operation_id);
      onDecided(after, choice);
    } catch (thrown) {
      const refusal = ApiError.of(thrown);
      fill(error, refusal.message, refusal.status === 0 && " The decision may have been stored all the same.");
      refused = refusal.status === 409;
      confirm.scrollIntoView({ block: "nearest" });
    }
    busy = false;
    fieldset.disabled = false;
    confirm.disabled = locked;
    askForRefresh();
  }

  resultId.value = draft.resultId;
  return {
    element,
    offer,
    busy: () => busy,
    touched: () => chosen() !== undefined || element.contains(document.activeElement),
    refused: () => refused,
    lock() {
      locked = confirm.disabled = true;
    },
  };
}

/** @param {Operation} operation */
function whyNoApproval({ state, approval }) {
  if (state !== "awaiting_approval" || approval?.approvers !== 2) {
    return null;
  }
  const operator = byId("operator").textContent;
  const reason =
    operator === "admin"
      ? "You cannot approve this as admin, because that token is shared. Sign in under your own name."
      : operator === approval.first_operator && "You gave the first approval. Another operator must give the second.";
  return reason && el("p", { class: "caution" }, reason);
}

/**
 * Choosing scrolls the button into view, perhaps to just where the second half of a double tap lands.
 * @param {Event} event
 */
function ignoreSecondTap(event) {
  if (event instanceof MouseEvent && event.detail > 1) {
    event.preventDefault();
  }
}

/** @type {(choice: Choice, checked: boolean) => HTMLElement} */
function option(choice, checked) {
  const key = keyOf(choice);
  return el(
    "label",
    { class: `option ${key}` },
    el("input", { type: "radio", name: "choice", value: key, checked, disabled: !choice.allowed }),
    el("b", {}, choice.label, !choice.allowed && el("span", { class: "hint" }, " (you lack the right)")),
    el("span", {}, choice.consequence),
  );
}
