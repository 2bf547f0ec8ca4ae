// A search that goes on by itself. It may read every record, so unlike a list it is not read again and again.

import { ApiError, readPage } from "./api.js";
import { moment } from "./dom.js";

const A_PAGE = 50;

/**
 * @param {Record<string, string>} query
 * @param {() => boolean} onProgress gives whether the search is still wanted
 */
export function startSearch(query, onProgress) {
  /** @type {Map<string, Item>} */
  const found = new Map();
  /** @type {Pick<Page, "next" | "searched_to">} */
  let last = { next: "", searched_to: null };
  let failure = "";
  let running = false;

  /** @param {number} wanted */
  async function goOn(wanted) {
    running = true;
    failure = "";
    try {
      while (last.next !== null && found.size < wanted && onProgress()) {
        const page = await readPage({ ...query, cursor: last.next });
        for (const item of page.items) {
          found.set(item.operation_id, item);
        }
        last = page;
      }
    } catch (thrown) {
      failure = `The search stopped early. ${ApiError.of(thrown).message}`;
    }
    running = false;
    onProgress();
  }

  return {
    items: () => [...found.values()],
    hasMore: () => !running && last.next !== null,
    more: () => goOn(found.size + A_PAGE),
    /** @returns {Content} */
    status: () =>
      running ? ["Searching", last.searched_to && [", back to ", moment(last.searched_to)], "…"] : failure,
    /**
     * Keeps the row of the open operation current.
     * @param {string | null} id
     */
    async refresh(id) {
      const [item] = id && found.has(id) ? (await readPage({ q: id })).items : [];
      if (item) {
        found.set(item.operation_id, item);
      }
    },
  };
}
