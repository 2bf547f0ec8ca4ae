// The form that narrows a list or the outages. What it holds is part of the address.

import { el, fill, link, place, STATES } from "./dom.js";

export const CAUSES = {
  connection_lost: "Connection lost",
  timeout: "Timed out",
  inconclusive_answer: "Inconclusive answer",
  lease_lapsed: "Semel stopped while sending",
  redirected: "Redirected",
  drill: "Drill",
};

const LABELS = { words: "Words", route: "Route", state: "State", cause: "Cause", from: "From", to: "To" };

/** @typedef {keyof typeof LABELS} Name */

/** @param {Name} name */
function control(name) {
  if (name === "state" || name === "cause") {
    const choices = Object.entries({ "": "Any", ...(name === "state" ? STATES : CAUSES) });
    return el(
      "select",
      { name },
      choices.map(([value, label]) => el("option", { value }, label)),
    );
  }
  return isTime(name)
    ? el("input", { name, type: "datetime-local", step: 1 })
    : el("input", { name, autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
}

/** @param {string} name */
const isTime = (name) => name === "from" || name === "to";

/**
 * A time with a zone, as the local time that an input takes.
 * @param {string} stamp
 */
function local(stamp) {
  const date = new Date(stamp);
  return Number.isNaN(date.getTime())
    ? ""
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/**
 * @param {HTMLElement} holder
 * @param {Name[]} names
 * @returns {() => Record<string, string>} shows the address's filter, and gives it
 */
export function filterForm(holder, names) {
  const controls = names.map(control);
  const summary = el("summary", {});
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    location.hash = link({
      ...Object.fromEntries(controls.map(({ name, value }) => [name, value.trim() || null])),
      op: null,
    });
  };
  const clear = () => {
    form.reset();
    form.requestSubmit();
  };
  const form = el(
    "form",
    { submit },
    names.map((name, index) => el("label", {}, el("span", {}, LABELS[name]), controls[index])),
    el(
      "p",
      { class: "actions" },
      el("button", {}, "Apply"),
      el("button", { type: "button", class: "quiet", click: clear }, "Clear"),
    ),
  );
  fill(holder, el("details", { class: "filter" }, summary, form));
  let drawn = "";
  return () => {
    const filter = Object.fromEntries(
      [...place()].filter(([name, value]) => value && names.some((own) => own === name)),
    );
    if (drawn !== JSON.stringify(filter)) {
      drawn = JSON.stringify(filter);
      for (const input of controls) {
        const value = filter[input.name] ?? "";
        input.value = isTime(input.name) ? local(value) : value;
      }
      const active = names.filter((name) => filter[name]).map((name) => LABELS[name].toLowerCase());
      fill(summary, active.length === 0 ? "Filter" : el("b", {}, `Filtered by ${active.join(", ")}`));
    }
    return filter;
  };
}
