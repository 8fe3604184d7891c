// What the editor says when the page has changed since it was opened.

import { el } from "../base/dom.js";

/** `theirs` is null if the page has been deleted. */
export function conflictNotice(opened, theirs, overwrite) {
  const absent = (from, other) => {
    const known = new Set(other.split("\n"));
    return from.split("\n").filter((line) => line.trim() && !known.has(line));
  };
  const row = (kind, sign) => (line) => el(`li.${kind}`, el("b", sign), el("code", line));
  const advice =
    theirs === null
      ? "Someone deleted this page meanwhile. Your text is still here."
      : "Someone saved this page meanwhile. Your text is still here, unsaved. Copy in what you want to keep of their changes:";
  return el(
    "div.notice.conflict",
    el("div.row", el("span.grow", advice), el("button", { type: "button", onclick: overwrite }, "Save mine anyway")),
    theirs !== null &&
      el("ul.diff", absent(opened, theirs).map(row("lost", "−")), absent(theirs, opened).map(row("gained", "+"))),
  );
}
