// Sign-in, navigation and the refresh that keeps the page current.

import { ApiError, hasSession, readOperator, signIn, signOut } from "./api.js";
import { refreshBanner } from "./banner.js";
import { openDetail, refreshDetail } from "./detail.js";
import { byId, fill, inputById, link, place, refill } from "./dom.js";
import { firstListed, openList, refreshList, searchAgain } from "./list.js";
import { openObserved, refreshObserved } from "./observed.js";
import { openOutages, refreshOutages } from "./outages.js";
import { refreshPauses } from "./pauses.js";

const FAREWELL = "semel-farewell";
const REFRESH = 2_000;
const REFRESH_UNSEEN = 30_000;

/** @type {Operator | null} */
let operator = null;
let timer = 0;

async function refresh() {
  clearTimeout(timer);
  if (operator === null) {
    return;
  }
  const results = await Promise.allSettled([
    refreshList(),
    refreshDetail(),
    refreshObserved(),
    refreshOutages(operator),
    refreshBanner(operator),
    refreshPauses(),
  ]);
  const failed = results.find((result) => result.status === "rejected");
  const message = failed ? complaint(ApiError.of(failed.reason)) : "";
  refill(byId("offline"), message, () => message);
  clearTimeout(timer);
  timer = setTimeout(refresh, document.hidden ? REFRESH_UNSEEN : REFRESH);
}

/** @param {ApiError} error */
function complaint({ status, message }) {
  const passing = status === 0 || (status !== null && status >= 500);
  return status === 401 ? "" : message + (passing ? " What you see may be out of date. Trying again…" : "");
}

/** @returns {Promise<void>} */
function navigate() {
  const here = place();
  const token = here.get("token");
  if (token !== null) {
    history.replaceState(null, "", link({ token: null }));
    return tryToken(token);
  }
  if (operator === null) {
    return Promise.resolve();
  }
  byId("panes").classList.toggle("reading", here.has("op"));
  openDetail(here.get("op"));
  openList(here.get("view"), here.get("q"), here.get("event"), here.get("op"));
  const page = here.get("q") || here.has("event") ? null : here.get("view");
  openObserved(page === "observed");
  openOutages(page === "outages");
  return refresh();
}

/** @param {Operator} session */
async function enter(session) {
  const before = byId("operator").textContent;
  if (before && before !== session.operator) {
    // What the page holds was read with another operator's rights.
    return location.reload();
  }
  operator = session;
  fill(byId("operator"), session.operator);
  byId("sign-in").hidden = true;
  byId("console").hidden = false;
  await navigate();
  if (!place().has("op") && !byId("panes").hidden && firstListed() && matchMedia("(min-width: 60rem)").matches) {
    location.replace(link({ op: firstListed() }));
  }
}

/** @param {string} message */
function askForToken(message) {
  operator = null;
  byId("console").hidden = true;
  byId("sign-in").hidden = false;
  fill(byId("sign-in-error"), message);
  byId("token").focus();
}

/** @param {string} token */
async function tryToken(token) {
  try {
    const session = await signIn(token.trim());
    inputById("token").value = "";
    await enter(session);
  } catch (thrown) {
    const error = ApiError.of(thrown);
    askForToken(error.status === 401 ? "No operator has that token." : error.message);
  }
}

byId("sign-in-form").addEventListener("submit", (event) => {
  event.preventDefault();
  tryToken(inputById("token").value);
});
byId("sign-out").addEventListener("click", async () => {
  if (!(await signOut())) {
    sessionStorage.setItem(
      FAREWELL,
      "This browser is signed out, but Semel could not record that. A copy of the session works until it expires or your token changes.",
    );
  }
  location.reload();
});
byId("search-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const q = inputById("search").value.trim() || null;
  if (q && q === place().get("q")) {
    searchAgain();
  }
  location.hash = link({ q, event: null, op: null });
});
byId("search").addEventListener("input", () => {
  if (inputById("search").value.trim() === "" && place().get("q")) {
    location.hash = link({ q: null, op: null });
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && !document.activeElement?.matches("input, textarea")) {
    event.preventDefault();
    byId("search").focus();
  }
});
addEventListener("signed-out", () => operator && askForToken("Your session has ended. Sign in again."));
addEventListener("hashchange", navigate);
addEventListener("refresh", refresh);
document.addEventListener("visibilitychange", refresh);

if (place().has("token")) {
  navigate();
} else if (hasSession()) {
  readOperator().then(enter, (error) => askForToken(error.status === 401 ? "" : error.message));
} else {
  askForToken(sessionStorage.getItem(FAREWELL) ?? "");
  sessionStorage.removeItem(FAREWELL);
}
