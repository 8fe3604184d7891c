// What is shown when there is nothing to show, yet or at all, and passing messages.

import { el, fill } from "./dom.js";

const TOAST_MILLISECONDS = 6000;
const latest = new WeakMap();

export const loading = (text = "Loading…") => el("div.state.loading", el("span.spinner"), el("p", text));
export const empty = (title, ...advice) => el("div.state", el("strong", title), el("p", advice));

export function failure(error, retry) {
  return el(
    "div.state.failed",
    { role: "alert" },
    el("strong", error.status === 404 ? "Not found" : "That did not work"),
    el("p", error.message, error.status === 404 && " The search box finds pages by name."),
    el("button", { onclick: retry }, "Try again"),
  );
}

/** Fills `holder` with what `build` resolves to, unless that is undefined or a later call overtakes it. */
export async function present(holder, build) {
  const turn = {};
  latest.set(holder, turn);
  if (!holder.firstChild) fill(holder, loading());
  const content = await build().catch((error) => {
    if (!("status" in error)) reportError(error);
    return failure(error, () => present(fill(holder), build));
  });
  if (latest.get(holder) === turn && content !== undefined) fill(holder, content);
}

/** A `selector` element that fills itself. */
export function eventually(selector, build) {
  const holder = el(selector);
  present(holder, build);
  return holder;
}

export function toast(text, { bad = false } = {}) {
  const note = el(bad ? "p.bad" : "p", text);
  fill(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS);
}

/** A `selector` list that grows on request, or `none`. `read(from)` gives `{ items, next }`, and `next` is the next `from`. */
export async function pagedList(selector, read, none) {
  async function rows(from) {
    const { items, next } = await read(from);
    return next ? [...items, more(() => rows(next))] : items;
  }
  const first = await rows();
  return first.length ? el(selector, first) : none;
}

/** The last item of a list, which makes way for the items that `build` resolves to. */
export function more(build) {
  async function extend() {
    button.disabled = true;
    try {
      const items = [await build()].flat(Infinity).filter(Boolean);
      item.replaceWith(...items);
      items[0]?.querySelector("a, button, summary")?.focus({ preventScroll: true });
    } catch (problem) {
      toast(problem.message, { bad: true });
      button.disabled = false;
    }
  }
  const button = el("button.link", { onclick: extend }, "Show more");
  const item = el("li.more", button);
  return item;
}
