// What came after a send: the target's answer, and a request with other parameters that was held back.

import { el, moment } from "./dom.js";
import { fieldTable, lines } from "./parameters.js";

/** @param {Operation} operation */
export function aftermath({ answer, answer_note, held_back }) {
  return [
    (answer || answer_note) &&
      el(
        "section",
        { class: "answer" },
        el("h3", {}, "What the target said"),
        answer && answerBox(answer),
        answer_note && el("p", { class: "hint" }, answer_note),
      ),
    held_back &&
      el(
        "section",
        { class: "held-back" },
        el("h3", {}, "A request that was held back"),
        fieldTable(held_back, el("p", { class: "request" }, "Not sent. It last came at ", moment(held_back.at))),
      ),
  ];
}

/** @param {NonNullable<Operation["answer"]>} answer */
function answerBox({ status, text, complete }) {
  const lack =
    text === null ? "Its body is too large, is not text, or cannot be masked." : "Only the start of its body is shown.";
  return el(
    "div",
    { class: "parameters" },
    el("p", { class: "request" }, el("b", {}, `HTTP ${status}`), !complete && el("span", { class: "hint" }, lack)),
    text && el("div", { class: "body", tabindex: 0 }, lines(text.replaceAll("\t", "  "))),
  );
}
