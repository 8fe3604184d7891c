// Loads Cytoscape and its layout, which the build puts in vendor/ when it has npm.

import { el } from "../base/dom.js";

const SCRIPTS = ["cytoscape.min.js", "layout-base.js", "cose-base.js", "cytoscape-fcose.js"];
let loaded;

/** Resolves to the library, or to null if this install has none. */
export function graphLibrary() {
  loaded ??= Promise.all([...SCRIPTS.map(run), document.fonts.load("500 12px Inter").catch(() => {})]).then(
    () => window.cytoscape,
    () => null,
  );
  return loaded;
}

export function libraryNotice() {
  return el(
    "p.notice",
    "This install has no graph view, because it was built without npm. Everything else works in these tables. ",
    "Install Node.js and npm, then install graphsvc again: delete .venv if you use scripts/run, or else give pip ",
    el("code", "--force-reinstall --no-cache-dir"),
    ".",
  );
}

function run(name) {
  return new Promise((onload, onerror) => {
    const script = el("script", { src: `/static/vendor/${name}`, onload, onerror });
    script.async = false; // each needs the one before
    document.head.append(script);
  });
}
