// The public API. Everything goes through fetch, which can carry the key.

import { askForKey, storedKey } from "./key.js";

// A connection can die without a word, so a request that has had no answer for this long is given up.
const PATIENCE_MS = 120_000;
const PROMPT_MS = 8000;

/** An RFC 9457 problem, or a failure to reach the service. */
export class Problem extends Error {
  constructor({ detail, code, status, errors = [] }) {
    super(detail);
    Object.assign(this, { code, status, errors });
  }

  get isOutage() {
    return this.code === "unreachable" || this.status >= 500;
  }
}

/** What `fetch` and the reading of a reply reject with, as a problem. */
function lostContact(error) {
  if (error.name === "AbortError") throw error;
  throw new Problem({ detail: "The service does not answer. Is it still running?", code: "unreachable" });
}

export const isUp = () =>
  fetch("healthz").then(
    ({ ok }) => ok,
    () => false,
  );

export const cardPicture = (card) => `v1/cards/${encodeURIComponent(card)}.svg`;

/** `fetch`, which fails if the reply has not begun within `patienceMs`. */
async function fetchInTime(address, { signal, ...request }, patienceMs) {
  const attempt = new AbortController();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => attempt.abort());
  const overdue = () => attempt.abort(new DOMException("No answer", "TimeoutError"));
  const timer = patienceMs && setTimeout(overdue, patienceMs);
  try {
    return await fetch(address, { ...request, signal: attempt.signal });
  } catch (error) {
    lostContact(attempt.signal.reason ?? error);
  } finally {
    clearTimeout(timer);
  }
}

async function send(
  path,
  { method = "GET", query = {}, body, signal, token, patienceMs = PATIENCE_MS } = {},
) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const address = `v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  const isJson = body && !(body instanceof FormData);
  for (;;) {
    const key = token ?? storedKey();
    const headers = {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(isJson && { "Content-Type": "application/json" }),
    };
    const request = { method, headers, signal, body: isJson ? JSON.stringify(body) : body };
    const reply = await fetchInTime(address, request, patienceMs);
    if (reply.ok) return reply;
    const fallback = { detail: `The service answered ${reply.status}.`, status: reply.status };
    const problem = new Problem({ ...fallback, ...(await reply.json().catch(() => ({}))) });
    if (reply.status !== 401 || token || !(await askForKey(key))) throw problem;
  }
}

const json = (reply) => reply.json().catch(lostContact);

export const get = (path, query, signal) => send(path, { query, signal }).then(json);
export const post = (path, body, query) => send(path, { method: "POST", body, query }).then(json);
/** `post`, for what the service does at once, so that a lost reply is soon noticed. */
export const postPromptly = (path, body, token) =>
  send(path, { method: "POST", body, token, patienceMs: PROMPT_MS }).then(json);
export const remove = (path) => send(path, { method: "DELETE" });
export const postForBlob = async (path, body) => (await send(path, { method: "POST", body })).blob();

/** `get` with a seat's token, if there is one, in place of the key. It allows for the query's `wait`. */
export const getAsSeat = (path, token, query, signal) =>
  send(path, { query, signal, token, patienceMs: PROMPT_MS + 1000 * (query.wait ?? 0) }).then(json);

/** A file that breaks off while the service is up was cut off by the service. */
async function brokenOff(error) {
  if (error.name === "AbortError" || !(await isUp())) lostContact(error);
  const why =
    (await get("../access")).role === "guest"
      ? "It takes more computing than a guest may use."
      : "Try again.";
  throw new Problem({ detail: `The service cut this off before its end. ${why}`, code: "cut_off" });
}

/** The rows of an export. */
export async function getRows(path, query, signal) {
  const reply = await send(path, { query: { ...query, format: "ndjson" }, signal, patienceMs: null });
  const lines = (await reply.text().catch(brokenOff)).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** `onProgress` is told how many bytes have come so far. */
export async function getBlob(path, query, onProgress = () => {}) {
  const { body, headers } = await send(path, { query, patienceMs: null });
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      onProgress((bytes += chunk.length));
      stream.enqueue(chunk);
    },
  });
  return new Response(body.pipeThrough(counter), { headers }).blob().catch(brokenOff);
}

/** The data of each server-sent event, until the stream closes. */
export async function* events(path, signal) {
  const reader = (await send(path, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
  }
}
