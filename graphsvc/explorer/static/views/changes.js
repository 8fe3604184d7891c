// The vault's latest commits.

import { get } from "../base/api.js";
import { commitRow } from "../base/changes.js";
import { el } from "../base/dom.js";
import { empty, more } from "../base/states.js";

const PAGE_SIZE = 8;
const UNFOLDED = 3;
const QUICK_PAGES = 200; // the diff of a larger commit waits until it is asked for

export async function recentChanges() {
  async function rows(cursor) {
    const { operations, next_cursor: next } = await get("/v1/log", { limit: PAGE_SIZE, cursor });
    const row = (operation, place) =>
      commitRow(operation, { open: !cursor && place < UNFOLDED && operation.pages.length <= QUICK_PAGES });
    return [...operations.map(row), ...(next ? [more(() => rows(next))] : [])];
  }
  const first = await rows();
  return first.length
    ? el("ol.commits", first)
    : empty("No commits yet", "Edit a page or correct an edge, and the change will be listed here.");
}
