// Works out one decision on many operations, and carries it out, in calls that each fit the API's limits.

import { ApiError, decideMany, readPage, readResultRows } from "./api.js";

const MOST_OPERATIONS = 25_000;
const MOST_MIB = 12;
const A_CALL = 40;
const A_PART = 14_000;

/**
 * An operation or a line of a file. `detail` says why it is skipped.
 * @typedef {{reference: string, title?: string, operation_id?: string, line?: number, detail?: string}} Entry
 * @typedef {Entry & {operation_id: string, version: number, result_id?: string, shared?: boolean, resent?: boolean}} Planned
 * @typedef {Pick<BulkDecision, "decision" | "outcome" | "note">} Decision
 * @typedef {{done: Planned[], skipped: Entry[], consequence: string}} Result
 * @typedef {(text: string) => void} Progress
 */

/** @type {(query: Record<string, string>, progress: Progress) => Promise<Planned[]>} */
export async function select(query, progress) {
  /** @type {Map<string, Planned>} */
  const items = new Map();
  /** @type {string | null} */
  let next = "";
  while (next !== null) {
    const page = await readPage({ ...query, order: "oldest", limit: "200", cursor: next });
    for (const { operation_id, version, reference, title, delivery, approval } of page.items) {
      const resent = delivery?.status === "pending" && approval === null;
      items.set(operation_id, { operation_id, version, reference, title, resent });
    }
    if (items.size > MOST_OPERATIONS) {
      throw new ApiError(400, `More than ${MOST_OPERATIONS} operations match. Narrow them by route or time.`);
    }
    progress(`Read ${items.size}…`);
    next = page.next;
  }
  return [...items.values()];
}

/** @type {(file: File, progress: Progress) => Promise<ResultRow[]>} */
export async function rowsOf(file, progress) {
  if (file.size > MOST_MIB << 20) {
    throw new ApiError(413, `The file is larger than ${MOST_MIB} MiB. Keep only the columns reference and result_id.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  // UTF-16 begins with one of these two bytes, and UTF-8 never does.
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  /** @type {ResultRow[]} */
  const rows = [];
  let part = { cursor: "", rest: "" };
  let at = 0;
  do {
    const end = text.indexOf("\n", at + A_PART) + 1 || text.length;
    const answer = await readResultRows(part.rest + text.slice(at, end), {
      cursor: part.cursor,
      more: String(end < text.length),
    });
    if (rows.push(...answer.rows) > MOST_OPERATIONS) {
      throw new ApiError(413, `The file has more than ${MOST_OPERATIONS} rows. Split it.`);
    }
    progress(`Read ${rows.length} rows…`);
    part = answer;
    at = end;
  } while (at < text.length);
  return rows;
}

/**
 * The operations that get a result id. A row that is repeated counts once, and rows that disagree not at all.
 * @type {(rows: ResultRow[], operations: Planned[]) => {items: Planned[], skipped: Entry[]}}
 */
export function match(rows, operations) {
  const byReference = new Map(operations.map((item) => [item.reference, item]));
  const usable = rows.filter((row) => !row.problem);
  const lastId = new Map(usable.map((row) => [row.reference, row.result_id]));
  const disputed = new Set(
    usable.filter((row) => lastId.get(row.reference) !== row.result_id).map((row) => row.reference),
  );
  /** @type {Map<string, Planned>} */
  const items = new Map();
  /** @type {Entry[]} */
  const skipped = [];
  for (const row of rows) {
    const reference = row.reference ?? "";
    const item = byReference.get(reference);
    const detail = row.problem ?? (disputed.has(reference) ? "Another line gives it another result id." : null);
    if (item && !detail) {
      items.set(reference, { ...item, result_id: row.result_id });
    } else {
      skipped.push({
        ...item,
        reference,
        line: row.line,
        detail: detail ?? "It is not among the operations that were chosen. It may be settled already.",
      });
    }
  }
  return { items: [...items.values()], skipped };
}

/**
 * If a call fails while decisions are being stored, what came before it is still told.
 * @type {(decision: Decision, items: Planned[], preview: boolean, progress: Progress) => Promise<Result>}
 */
export async function run(decision, items, preview, progress) {
  /** @type {Result} */
  const result = { done: [], skipped: [], consequence: "" };
  for (let at = 0; at < items.length; at += A_CALL) {
    const batch = items.slice(at, at + A_CALL);
    progress(`${preview ? "Checked" : "Recorded"} ${at} of ${items.length}…`);
    try {
      const sent = batch.map(({ operation_id, version, result_id }) => ({ operation_id, version, result_id }));
      sort(batch, await decideMany({ ...decision, preview, items: sent }), result);
    } catch (thrown) {
      const { status, message } = ApiError.of(thrown);
      if (preview) {
        throw thrown;
      }
      const detail = status && status < 500 ? message : `${message} The decision may have been stored all the same.`;
      const left = items
        .slice(at)
        .map((item, index) => ({ ...item, detail: index < A_CALL ? detail : "It was not tried." }));
      result.skipped = result.skipped.concat(left);
      break;
    }
  }
  markShared(result.done);
  return result;
}

/** @type {(batch: Planned[], answer: BulkResult, into: Result) => void} */
function sort(batch, answer, into) {
  into.consequence = answer.consequence;
  for (const item of batch) {
    /** @param {{operation_id: string}} other */
    const same = (other) => other.operation_id === item.operation_id;
    const done = answer.done.find(same);
    if (done) {
      into.done.push({ ...item, shared: done.shares_result_id });
    } else {
      into.skipped.push({ ...item, detail: answer.skipped.find(same)?.detail });
    }
  }
}

/**
 * The API sees only one call's items.
 * @param {Planned[]} items
 */
function markShared(items) {
  /** @type {Map<string | undefined, Planned>} */
  const holders = new Map();
  for (const item of items.filter((given) => given.result_id)) {
    const earlier = holders.get(item.result_id);
    if (earlier) {
      earlier.shared = item.shared = true;
    }
    holders.set(item.result_id, item);
  }
}
