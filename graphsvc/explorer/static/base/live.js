// Notices writes from anywhere by polling the index's generation.

import { get } from "./api.js";

const POLL_MILLISECONDS = 1500;
const statusListeners = [];
const writeListeners = [];
let timer;
let shown; // the generation that is on screen

/** The latest reply from /v1/status, with the `problem` that the last poll met, if any. */
export const vault = {};

export const onStatus = (listener) => statusListeners.push(listener);
export const onWrite = (listener) => writeListeners.push(listener);

export async function watchVault() {
  Object.assign(vault, await get("/v1/status"));
  shown = vault.generation;
  settle();
}

/** Also called straight after a write of our own, so that it shows without waiting for the next poll. */
export async function poll() {
  clearTimeout(timer);
  try {
    if (!document.hidden) Object.assign(vault, await get("/v1/status"), { problem: null });
    if (vault.generation !== shown) {
      shown = vault.generation;
      await Promise.all(writeListeners.map((listener) => listener()));
    }
  } catch (problem) {
    Object.assign(vault, { problem });
    shown = null;
  }
  settle();
}

function settle() {
  for (const listener of statusListeners) listener();
  clearTimeout(timer);
  timer = setTimeout(poll, POLL_MILLISECONDS);
}
