// What the route's precondition last read at the target.

import { el, moment } from "./dom.js";
import { row } from "./parameters.js";

/** @param {Operation} operation */
export function precondition({ precondition: reading, state }) {
  if (!reading) {
    return null;
  }
  const waits = state === "awaiting_approval" || state === "ready";
  const status = el("span", { class: "hint" }, `HTTP ${reading.status}`);
  return el(
    "section",
    { class: "precondition" },
    el("h3", {}, "What the precondition read"),
    el(
      "p",
      { class: reading.holds ? "hint" : "caution" },
      reading.holds ? "The precondition held at " : "The precondition did not hold at ",
      moment(reading.read_at),
      waits ? ". It is read again just before the write is sent." : ".",
      !reading.fields_complete && " Only a part of the answer is kept.",
    ),
    el(
      "div",
      { class: "parameters" },
      el("p", { class: "request" }, el("bdi", {}, reading.request), status),
      el(
        "table",
        { "aria-label": "The target's answer" },
        el(
          "tbody",
          {},
          reading.fields.map((field) => row(field, null)),
        ),
      ),
    ),
  );
}
