// Calls the operator API. The operator's token is used once, to sign in, and is not kept.

const CSRF = `semel-csrf:${location.pathname}`;
const TIMEOUT = 20_000;

export class ApiError extends Error {
  /**
   * @param {number | null} status 0 if no answer came; null for a fault of the page itself
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** @param {unknown} thrown */
  static of(thrown) {
    if (thrown instanceof ApiError) {
      return thrown;
    }
    reportError(thrown);
    return new ApiError(null, `The page failed: ${thrown}`);
  }
}

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function send(path, request) {
  let response;
  let text;
  try {
    response = await fetch(`api/${path}`, { ...request, signal: AbortSignal.timeout(TIMEOUT) });
    text = await response.text();
  } catch {
    throw new ApiError(0, "Semel did not answer.");
  }
  if (response.ok) {
    return text;
  }
  const ours = response.headers.get("Content-Type") === "application/json";
  throw new ApiError(response.status, ours ? JSON.parse(text).detail : `The answer was ${response.status}.`);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object | string} [body]
 */
async function call(method, path, body) {
  const headers = {
    "Semel-CSRF": localStorage.getItem(CSRF) ?? "",
    "Time-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone,
    "Content-Type": typeof body === "string" ? "text/csv" : "application/json",
  };
  try {
    return await send(path, { method, headers, body: typeof body === "object" ? JSON.stringify(body) : body });
  } catch (error) {
    if (ApiError.of(error).status === 401) {
      dispatchEvent(new Event("signed-out"));
    }
    throw error;
  }
}

/** @param {string} id */
const pathOf = (id) => `operations/${encodeURIComponent(id)}`;

/**
 * The operation as it was written, with every digit of every number.
 * @param {string} id
 */
export const readOperationText = (id) => call("GET", pathOf(id));

/** @type {(id: string) => Promise<Operation>} */
export const readOperation = (id) => readOperationText(id).then(JSON.parse);

/** @type {(query: Record<string, string>) => Promise<Page>} */
export const readPage = (query) => call("GET", `operations?${new URLSearchParams(query)}`).then(JSON.parse);

/** @type {(id: string, decision: Choice["decision"], body: object) => Promise<Operation>} */
export const decide = (id, decision, body) => call("POST", `${pathOf(id)}/${decision}`, body).then(JSON.parse);

/** @type {() => Promise<Counts>} */
export const readCounts = () => call("GET", "counts").then(JSON.parse);

/** @type {(query: Record<string, string>) => Promise<Outages>} */
export const readOutages = (query) => call("GET", `outages?${new URLSearchParams(query)}`).then(JSON.parse);

/** @type {(query: Record<string, string>) => Promise<References>} */
export const readReferences = (query) => call("GET", `references?${new URLSearchParams(query)}`).then(JSON.parse);

/** @type {(text: string, query: Record<string, string>) => Promise<ResultRows>} */
export const readResultRows = (text, query) =>
  call("POST", `result-rows?${new URLSearchParams(query)}`, text).then(JSON.parse);

/** @type {(body: BulkDecision) => Promise<BulkResult>} */
export const decideMany = (body) => call("POST", "decisions", body).then(JSON.parse);

/** @type {(query: Record<string, string>) => Promise<ObservationPage>} */
export const readObservations = (query) => call("GET", `observations?${new URLSearchParams(query)}`).then(JSON.parse);

/** @type {() => Promise<Condition>} */
export const readCondition = () => call("GET", "ledger").then(JSON.parse);

export const acceptLoss = () => call("POST", "ledger/accept-loss");

/** @type {() => Promise<Pauses>} */
export const readPauses = () => call("GET", "pauses").then(JSON.parse);

/** @type {(change: "pause" | "resume", route: string | null, note: string) => Promise<string>} */
export const changePause = (change, route, note) =>
  call("POST", route === null ? change : `routes/${encodeURIComponent(route)}/${change}`, { note });

export const hasSession = () => localStorage.getItem(CSRF) !== null;

/** @type {() => Promise<Operator>} */
export const readOperator = () => call("GET", "session").then(JSON.parse);

/**
 * @param {string} token
 * @returns {Promise<Operator>}
 */
export async function signIn(token) {
  if (!/^[ -~]+$/.test(token)) {
    throw new ApiError(401, "A token has only ASCII characters.");
  }
  const session = JSON.parse(await send("session", { method: "POST", headers: { Authorization: `Bearer ${token}` } }));
  localStorage.setItem(CSRF, session.csrf_token);
  return session;
}

/** Gives whether Semel confirmed it. This browser is signed out either way, because it forgets the CSRF token. */
export async function signOut() {
  const ended = call("DELETE", "session");
  localStorage.removeItem(CSRF);
  const [result] = await Promise.allSettled([ended]);
  return result.status === "fulfilled" || ApiError.of(result.reason).status === 401;
}
