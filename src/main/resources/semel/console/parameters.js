// A request's recipient and parameters, with what has changed.

import { ApiError, readOperationText } from "./api.js";
import { el, fill, target } from "./dom.js";

const REQUEST_LINE = new Set(["method", "host", "path"]);

/** @typedef {Pick<Operation, "fields" | "fields_complete" | "changes">} Compared */

/**
 * @param {Operation} operation
 * @param {Operation} [seen] the other revision that was on the screen, which is then all that it is compared with
 */
export function parameters(operation, seen) {
  const request =
    operation.method &&
    el(
      "p",
      { class: "request" },
      el("b", {}, operation.method),
      " ",
      target(operation),
      el("bdi", {}, operation.path),
      operation.account &&
        operation.account !== "single" &&
        el("span", { class: "hint" }, "account ", el("bdi", {}, operation.account)),
    );
  if (operation.parameters === null) {
    return [request, el("p", { class: "hint" }, "The parameters are not kept.")];
  }
  /** @type {HTMLElement} */
  const button = el("button", { class: "quiet", click: () => download(operation, button) }, "Download the record");
  return [fieldTable(seen?.parameters ? againstScreen(operation, seen) : operation, request), button];
}

/** @type {(compared: Compared, heading: Content) => Content} */
export function fieldTable({ fields, fields_complete, changes }, heading) {
  /** @param {Field} field */
  const remark = (field) => field.change ?? (changes && !field.comparable ? "cannot be compared" : null);
  const rows = fields
    .filter((field) => remark(field) || !REQUEST_LINE.has(field.name))
    .map((field) => row(field, remark(field)));
  return [
    changes && el("p", { class: "caution" }, changes),
    !fields_complete &&
      el(
        "p",
        { class: "caution" },
        "This request is too large to show in full. Before you decide, download the record to see all that is kept.",
      ),
    el(
      "div",
      { class: "parameters" },
      heading,
      rows.length > 0 && el("table", { "aria-label": "Parameters" }, el("tbody", {}, rows)),
    ),
  ];
}

/**
 * The ledger keeps only some revisions, but the page knows exactly what it showed.
 * @type {(operation: Operation, seen: Operation) => Compared}
 */
function againstScreen(operation, seen) {
  /** @param {Operation} revision */
  const present = (revision) => revision.fields.filter((field) => field.value !== null);
  const before = new Map(present(seen).map((field) => [field.name, field]));
  /** @type {Field[]} */
  const fields = present(operation).map((field) => {
    const was = before.get(field.name)?.value ?? null;
    before.delete(field.name);
    return was === field.value
      ? { ...field, earlier: [], change: null }
      : { ...field, earlier: was === null ? [] : [was], change: was === null ? "added" : "changed" };
  });
  for (const gone of operation.fields_complete ? before.values() : []) {
    fields.push({ ...gone, value: null, earlier: [String(gone.value)], change: "removed", comparable: true });
  }
  const changed = fields.filter((field) => field.change).length;
  const summary =
    changed === 0
      ? "It differs from what you had on screen in something that is not shown, such as a masked value, a header or the credential."
      : `${changed} ${changed === 1 ? "field differs" : "fields differ"} from what you had on screen.`;
  const hidden = !operation.fields_complete || fields.some((field) => !field.comparable);
  const doubt = hidden ? " What is masked or cut short cannot be compared, and may differ too." : "";
  return { fields, fields_complete: operation.fields_complete, changes: summary + doubt };
}

/** @type {(field: Field, remark: string | null) => HTMLElement} */
export function row(field, remark) {
  return el(
    "tr",
    { class: field.change },
    el("th", { scope: "row" }, el("bdi", {}, field.name), remark && el("span", { class: "change" }, remark)),
    el(
      "td",
      {},
      field.earlier.map((was) => el("del", {}, el("span", { class: "unseen" }, "was "), lines(was))),
      field.value !== null && el(field.change ? "ins" : "div", {}, lines(field.value)),
    ),
  );
}

/** @param {string} text */
export const lines = (text) => text.split(/\r?\n/).map((line) => el("div", { class: "line" }, line));

/** @type {(operation: Operation, button: HTMLElement) => Promise<void>} */
async function download(operation, button) {
  try {
    const text = await readOperationText(operation.operation_id);
    if (JSON.parse(text).revision !== operation.revision) {
      throw new ApiError(409, "The parameters have changed.");
    }
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    el("a", { href, download: `${operation.operation_id}.json` }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    fill(button, `${ApiError.of(error).message} Try the download again`);
  }
}
