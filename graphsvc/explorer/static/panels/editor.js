// Editing a page's Markdown beside the edges that saving it would gain and lose.

import { at, request } from "../base/api.js";
import { debounce, el, fill, modal } from "../base/dom.js";
import { iconButton } from "../base/icons.js";
import { poll } from "../base/live.js";
import { present, toast } from "../base/states.js";
import { counted, shortCommit } from "../base/words.js";
import { conflictNotice } from "./conflict.js";
import { preview } from "./preview.js";

const PREVIEW_MILLISECONDS = 250;
const BOM = "\ufeff";
const NO_FILE = { text: "", etag: null, bom: "", newline: "\n" };

/** The editor starts from `text`, the page at `commit`, or the page as it is. A new page's slug can be changed until it is saved. */
export async function openEditor(slug, { line, text, commit, isNew = false } = {}) {
  try {
    const earlier = commit && (await read(slug, `${at("versions", slug)}?commit=${commit}`));
    edit(slug, isNew ? NO_FILE : await read(slug), { line, text: earlier?.text ?? text, isNew });
  } catch (problem) {
    toast(problem.message, { bad: true });
  }
}

/** A text area knows neither a byte order mark nor CRLF, so they are noted here and put back on saving. */
async function read(slug, address = at("pages", slug)) {
  const response = await request("GET", address);
  const data = await response.arrayBuffer();
  let raw;
  try {
    raw = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(data);
  } catch {
    throw new Error(`${slug} is not UTF-8. Open the file in an editor and save it as UTF-8.`);
  }
  const bom = raw.startsWith(BOM) ? BOM : "";
  return {
    text: raw.slice(bom.length).replace(/\r\n?/g, "\n"),
    etag: response.headers.get("ETag"),
    bom,
    newline: raw.includes("\r\n") ? "\r\n" : "\n",
  };
}

function edit(slug, opened, { line, text, isNew }) {
  let base = opened; // the version that saving may replace
  const name = el("input", { value: slug, required: true, "aria-label": "Slug", oninput: () => refresh() });
  const area = el("textarea", { "aria-label": "Markdown", spellcheck: "false", oninput: () => refresh() });
  const [effects, notice] = [
    el("div.effects", { role: "region", "aria-label": "Preview of edges" }),
    el("div", { role: "alert" }),
  ];
  const submit = el("button.primary", "Save and commit");
  const target = () => (isNew ? name.value.trim().replace(/\.md$/, "") : slug);
  const isDirty = () => area.value !== base.text;
  const send = (method, route, headers) =>
    request(method, at(route, target()), {
      body: base.bom + area.value.replaceAll("\n", base.newline),
      headers: { "Content-Type": "text/markdown", ...headers },
    });
  const showEffects = () => present(effects, async () => preview(await (await send("POST", "explain")).json(), goTo));
  const refresh = debounce(showEffects, PREVIEW_MILLISECONDS);

  function goTo(wanted) {
    const above = area.value
      .split("\n")
      .slice(0, wanted - 1)
      .join("\n");
    const start = above.length + (wanted > 1);
    area.setSelectionRange(start, start);
    area.blur();
    area.focus(); // which scrolls to the caret
  }

  async function save(event) {
    event.preventDefault();
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      const written = await (
        await send("PUT", "pages", base.etag ? { "If-Match": base.etag } : { "If-None-Match": "*" })
      ).json();
      dialog.close();
      const edges = `${counted(written.edges_added.length, "edge")} gained, ${written.edges_removed.length} lost`;
      const isSame = base.etag && !isDirty();
      toast(isSame ? "The page is unchanged." : `Saved in commit ${shortCommit(written.commit)}: ${edges}.`);
      await poll();
    } catch (problem) {
      fill(
        notice,
        await (problem.status === 412 ? conflict() : Promise.reject(problem)).catch(({ message }) =>
          el("p.notice.bad", `${message} Your text is still here.`),
        ),
      );
    }
    submit.disabled = false;
  }

  async function conflict() {
    const theirs = await read(target()).catch((problem) =>
      problem.status === 404 ? NO_FILE : Promise.reject(problem),
    );
    return conflictNotice(base.text, theirs.etag && theirs.text, () => {
      base = theirs;
      form.requestSubmit();
    });
  }

  function leave(event) {
    event.preventDefault();
    if (!isDirty()) return dialog.close();
    const buttons = [
      el("button", { type: "button", onclick: () => dialog.close() }, "Discard"),
      el("button", { type: "button", onclick: () => fill(notice) }, "Keep editing"),
    ];
    fill(notice, el("div.notice.row", el("span.grow", "Your changes are not saved."), buttons));
  }

  function press(event) {
    if (event.key === "Escape") leave(event);
    else if ((event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(event.key)) save(event);
  }

  const form = el(
    "form",
    { onsubmit: save },
    el(
      "header",
      el("h2", isNew ? "New page" : "Edit"),
      isNew ? name : el("code", el("bdi", `${slug}.md`)),
      el("span.grow"),
      iconButton("close", "Close", leave),
    ),
    el("div.split", area, effects),
    notice,
    el(
      "footer",
      el("small.grow", "Nothing is written until you save."),
      el("button", { type: "button", onclick: leave }, "Cancel"),
      submit,
    ),
  );
  area.value = text ?? base.text;
  const dialog = modal("dialog.editor", `Edit ${slug}`, form);
  const guard = (event) => isDirty() && event.preventDefault();
  dialog.addEventListener("keydown", press);
  dialog.addEventListener("cancel", leave);
  addEventListener("beforeunload", guard);
  dialog.addEventListener("close", () => removeEventListener("beforeunload", guard));
  goTo(line ?? 1);
  showEffects();
}
