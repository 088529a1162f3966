// The public API. Everything goes through fetch, which can carry the key.

import { askForKey, storedKey } from "./key.js";

/** An RFC 9457 problem, or a failure to reach the service. */
export class Problem extends Error {
  constructor({ detail, code, status, errors = [] }) {
    super(detail);
    Object.assign(this, { code, status, errors });
  }
}

export const cardPicture = (card) => `v1/cards/${encodeURIComponent(card)}.svg`;

async function send(path, { method = "GET", query = {}, body, signal } = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const address = `v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  const isJson = body && !(body instanceof FormData);
  for (;;) {
    const key = storedKey();
    const headers = {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(isJson && { "Content-Type": "application/json" }),
    };
    const reply = await fetch(address, {
      method,
      headers,
      signal,
      body: isJson ? JSON.stringify(body) : body,
    }).catch((error) => {
      if (signal?.aborted) throw error;
      throw new Problem({ detail: "The service does not answer. Is it still running?", code: "unreachable" });
    });
    if (reply.ok) return reply;
    const fallback = { detail: `The service answered ${reply.status}.`, status: reply.status };
    const problem = new Problem({ ...fallback, ...(await reply.json().catch(() => ({}))) });
    if (reply.status !== 401 || !(await askForKey(key))) throw problem;
  }
}

export const get = async (path, query, signal) => (await send(path, { query, signal })).json();
export const post = async (path, body, query) => (await send(path, { method: "POST", body, query })).json();
export const remove = (path) => send(path, { method: "DELETE" });
export const getBlob = async (path, query) => (await send(path, { query })).blob();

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
