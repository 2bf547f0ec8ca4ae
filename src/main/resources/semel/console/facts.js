// The ids and counts on an operation's record.

import { announce, el, fill, link, moment, target } from "./dom.js";

/** @param {string} text */
const code = (text) => el("code", {}, text);

/** @param {string} text */
const plain = (text) => el("bdi", {}, text);

/** @type {(id: string, url: string | null) => Content} */
const trace = (id, url) => (url ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, code(id)) : code(id));

/** @param {Operation} operation */
export function facts(operation) {
  /** @type {[string, string | null, (value: string) => Content][]} */
  const rows = [
    ["Operation", operation.operation_id, code],
    ["Event", operation.event, (event) => el("a", { href: link({ event, q: null, op: null }) }, code(event))],
    ["Intent", operation.intent_id, code],
    ["Result id", operation.result_id, code],
    ["Looks like", operation.repeat_of, (id) => el("a", { href: link({ op: id }) }, code(id))],
    ["Route", operation.action, plain],
    ["Account", operation.account, plain],
    ["Requests", `${operation.attempts} received, ${operation.sends} sent`, plain],
    ["Next check", operation.next_check_at, moment],
    ["Trace", operation.trace_id, (id) => trace(id, operation.trace_url)],
    ["Source revision", operation.source_revision, code],
    ["Revision", operation.revision, code],
    ["Reference", operation.stamped ? operation.reference : null, code],
  ];
  return rows.map(([name, value, draw]) => value && [el("dt", {}, name), el("dd", {}, draw(value))]);
}

/**
 * What to search the target for.
 * @param {Operation} operation
 */
export function reference(operation) {
  if (!operation.stamped) {
    const advice = `Its route has no stamp, so it carried no reference. Search ${target(operation)} by what was sent.`;
    return el("div", { class: "reference" }, el("p", {}, advice));
  }
  const button = el("button", { click: copy }, "Copy");
  async function copy() {
    await navigator.clipboard.writeText(operation.reference);
    fill(button, "Copied");
    announce("The reference is copied.");
  }
  return el(
    "div",
    { class: "reference" },
    el("p", {}, `Search for this reference at ${target(operation)}`),
    code(operation.reference),
    isSecureContext && button,
  );
}
