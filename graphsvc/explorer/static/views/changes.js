// The vault's latest commits.

import { get } from "../base/api.js";
import { commitRow } from "../base/changes.js";
import { empty, pagedList } from "../base/states.js";

const PAGE_SIZE = 8;
const UNFOLDED = 3;
const QUICK_PAGES = 200; // the diff of a larger commit waits until it is asked for

export function recentChanges() {
  async function read(cursor) {
    const { operations, next_cursor: next } = await get("/v1/log", { limit: PAGE_SIZE, cursor });
    const row = (operation, place) =>
      commitRow(operation, { open: !cursor && place < UNFOLDED && operation.pages.length <= QUICK_PAGES });
    return { items: operations.map(row), next };
  }
  const none = empty("No commits yet", "Edit a page or correct an edge, and the change will be listed here.");
  return pagedList("ol.commits", read, none);
}
