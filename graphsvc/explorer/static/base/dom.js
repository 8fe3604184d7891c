// Building elements. Strings only ever become text nodes, so a page's words cannot become markup.

/** `el("a.button.small", { href, onclick }, "text", child)`. The attributes are optional. */
export function el(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, content);
}

/** Replaces the children, skipping null, false and "". Keyboard focus returns to the element with the same `data-key`. */
export function fill(element, ...content) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(
    ...content.flat(Infinity).filter((child) => child != null && child !== false && child !== ""),
  );
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

export function table(label, headings, rows) {
  return el(
    "table.data",
    { "aria-label": label },
    el(
      "thead",
      el(
        "tr",
        headings.map((heading) => el("th", { scope: "col" }, heading)),
      ),
    ),
    el(
      "tbody",
      rows.map((cells) =>
        el(
          "tr",
          cells.map((cell) => el("td", cell)),
        ),
      ),
    ),
  );
}

/** One choice of a few. `choose` is called with its name. */
export function segments(label, names, chosen, choose) {
  const option = (name) =>
    el("button", { "aria-pressed": name === chosen, "data-key": name, onclick: () => choose(name) }, name);
  return el("div.segments", { role: "group", "aria-label": label }, names.map(option));
}

export function modal(selector, label, ...content) {
  const dialog = el(selector, { "aria-label": label, onclose: () => dialog.remove() }, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function debounce(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
