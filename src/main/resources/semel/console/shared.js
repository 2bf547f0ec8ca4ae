// The warning that other operations of a route have the same result id, which is nearly always a slip.

import { readPage } from "./api.js";
import { counted, el, fill } from "./dom.js";

/**
 * @param {Item} operation
 * @param {boolean} given whether the operation has the id already
 */
export function sharedResultWarning(operation, given) {
  const element = el("p", { class: "caution shared", role: "alert", hidden: true });
  let reads = 0;

  /** @param {string} resultId */
  async function check(resultId) {
    const read = ++reads;
    const same = { result_id: resultId, route: operation.action };
    // A failure shows in the page's own refresh.
    const page = resultId
      ? await readPage({ ...same, account: operation.account ?? "", limit: "200" }).catch(() => null)
      : null;
    const others = page?.items.filter((item) => item.operation_id !== operation.operation_id).length ?? 0;
    if (read === reads) {
      element.hidden = others === 0;
      fill(
        element,
        `${page?.next ? "At least " : ""}${counted(others, "other operation")} of this route ${others === 1 ? "has" : "have"} this result id. Each write usually has its own. `,
        given && [
          "Correct it below, or ",
          el("a", { href: `#${new URLSearchParams({ view: "outages", ...same })}` }, "correct them all from a file"),
          ".",
        ],
      );
    }
  }

  if (given) {
    check(operation.result_id ?? "");
  }
  return { element, check };
}
