// An operation's state, and what it waits for. A row and the open operation say it in the same words.

import { el, STATES } from "./dom.js";
import { isPaused } from "./pauses.js";

/** @param {Item} item */
export const heldByPause = ({ state, action }) =>
  (state === "awaiting_approval" || state === "ready") && isPaused(action);

/**
 * The label of each badge, and its class.
 * @type {(item: Item) => string[][]}
 */
export function standing(item) {
  const { state, approval, delivery } = item;
  const stopped = delivery?.stopped === true;
  const paused = heldByPause(item);
  const goes = state === "ready" && approval?.status !== "expired" && !stopped && !paused;
  const given = approval?.first_operator ? 1 : 0;
  return [
    [STATES[state], state],
    item.denied_before && ["Denied before", "danger"],
    state === "awaiting_approval" && approval?.approvers === 2 && [`${given} of 2 approvals`, "plain"],
    stopped && ["Delivery stopped", "danger"],
    paused && ["Paused", "danger"],
    goes && [delivery ? "Semel sends it" : "Waits for the agent", "plain"],
  ].filter((badge) => badge !== false);
}

/** @param {Item} item */
export const badges = (item) =>
  standing(item).map(([label, kind]) => [el("span", { class: `badge ${kind}` }, label), " "]);
