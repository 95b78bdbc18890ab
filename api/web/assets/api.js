// Calls to provd's API, and who is making them.

import { megabytes } from "./format.js";

/** The key is kept for this tab only, and is never part of an address. */
const keyItem = "provd-key";

/** @type {Role[]} */
const roles = ["reader", "creator", "auditor", "admin"];

/** @type {Welcome} */
export let me;

/** A refusal by the server. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    // A file's name at the start keeps its case.
    super(`${detail.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())}.`);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function call(path, options) {
  const headers = new Headers(options.headers);
  const key = sessionStorage.getItem(keyItem);
  if (key) headers.set("X-Provd-Key", key);
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server cannot be reached. Check that provd is still running, and try again.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `the server answered with status ${response.status}`);
}

/**
 * @template Answer
 * @param {string} path
 * @param {Record<string, string>} [parameters]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function get(path, parameters, signal) {
  return (await call(`${path}?${new URLSearchParams(parameters)}`, { signal })).json();
}

/**
 * @param {string} path
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
export function send(path, request, signal) {
  const body = new Blob([JSON.stringify(request)], { type: "application/json" });
  checkSize("This", body, "files" in request ? me.max_upload_bytes : me.max_body_bytes);
  return call(path, { method: "POST", body, signal });
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function post(path, request, signal) {
  return (await send(path, request, signal)).json();
}

/**
 * @template Answer
 * @param {string} path
 * @param {File} file
 * @param {Record<string, string>} parameters
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function postFile(path, file, parameters, signal) {
  checkSize(file.name, file, me.max_upload_bytes);
  const body = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, open it and drop the files inside.`);
  });
  const query = new URLSearchParams({ ...parameters, name: file.name });
  return (await call(`${path}?${query}`, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body, signal })).json();
}

/**
 * Reads a file's documents on the server, which keeps nothing. A file without any is an error.
 * @param {File} file
 * @param {AbortSignal} [signal]
 * @returns {Promise<OwnFile & BadRecords>}
 */
export async function extract(file, signal) {
  /** @type {OwnFile & BadRecords} */
  const own = await postFile("extract", file, {}, signal);
  if (own.documents.length === 0) throw new Error(`${file.name}: ${own.rejections[0]?.error ?? "the file holds no text"}.`);
  return own;
}

/**
 * A server hangs up on a body that is too large, which a browser reports as a failure of the network.
 * @param {string} name
 * @param {Blob} body
 * @param {number} limit
 */
function checkSize(name, body, limit) {
  if (body.size > limit) throw new Error(`${name} is ${megabytes(body.size)}, and this server takes at most ${megabytes(limit)} at once.`);
}

/** Learns who the caller is, and the corpus as it is now. */
export async function refresh() {
  me = await get("me");
}

/** @param {Role} role */
export function may(role) {
  return roles.indexOf(me.caller.role) >= roles.indexOf(role);
}

/** @param {string} key "" to forget it */
export function useKey(key) {
  sessionStorage.setItem(keyItem, key);
}
