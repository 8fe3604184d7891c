// A page's versions. Each can be opened in the editor, which shows what going back to it would do.

import { at, get } from "../base/api.js";
import { commitRow } from "../base/changes.js";
import { el } from "../base/dom.js";
import { empty, pagedList } from "../base/states.js";
import { openEditor } from "./editor.js";

const PAGE_SIZE = 20;

export function historyTab({ page, writable }) {
  const row = (version) => {
    const reopen =
      writable &&
      version.etag &&
      el(
        "button.link",
        { onclick: () => openEditor(page, { commit: version.commit }) },
        "Open this version in the editor",
      );
    return commitRow(version, { extra: reopen, concerning: [page, version.slug] });
  };
  async function read(cursor) {
    const { versions, next_cursor: next } = await get(at("history", page), { limit: PAGE_SIZE, cursor });
    return { items: versions.map(row), next };
  }
  const none = empty("Not committed yet", "Saving it here, or graphsvc checkpoint, starts its history.");
  return pagedList("ol.commits", read, none);
}
