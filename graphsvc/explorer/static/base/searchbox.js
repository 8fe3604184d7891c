// A box that completes page names as they are typed, and takes anything else as a question.

import { get } from "./api.js";
import { el, fill } from "./dom.js";
import { icon } from "./icons.js";
import { graphAddress, typeMark } from "./marks.js";
import { counted } from "./words.js";

let boxes = 0;

export function searchBox() {
  return completer({
    label: "Search or ask",
    placeholder: "Find a page, or ask a question",
    pick: (page) => (location.hash = graphAddress({ page: page.slug })),
    ask: (question) => (location.hash = graphAddress({ ask: question })),
  });
}

/** Without `ask`, only a page can be chosen. */
export function completer({ label, placeholder, pick, ask }) {
  const id = `suggestions-${boxes++}`;
  const list = el("ul", {
    id,
    role: "listbox",
    "aria-label": "Suggestions",
    onmousedown: (event) => event.preventDefault(),
  });
  const input = el("input", {
    role: "combobox",
    "aria-label": label,
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": false,
    placeholder,
    maxlength: 1000,
    autocomplete: "off",
    spellcheck: "false",
    oninput: suggest,
    onkeydown: press,
    onblur: () => offer([]),
  });
  let options = [];
  let active = 0;

  const question = (text) => ({ run: () => ask(text), content: [icon("ask"), el("bdi", text), el("small", "Ask")] });
  const page = (found) => ({
    run: () => pick(found),
    content: [
      typeMark(found.type),
      el("bdi", found.title),
      el("small", `${found.type} · ${counted(found.degree, "edge")}`),
    ],
  });

  async function suggest() {
    const text = input.value.trim();
    const asked = ask && text ? [question(text)] : [];
    offer(text ? [...asked, ...options.slice(asked.length)] : []);
    if (!text) return;
    // A question can still be asked when names cannot be had, and its reply will say what is wrong.
    const { pages } = await get("/v1/suggest", { q: text }).catch(() => ({ pages: [] }));
    if (text !== input.value.trim() || document.activeElement !== input) return;
    const found = [...asked, ...pages.map(page)];
    const isName = pages[0]?.title.toLowerCase() === text.toLowerCase();
    offer(
      found.length ? found : [{ content: el("small", "No page has such a name. Try fewer letters.") }],
      isName ? asked.length : 0,
    );
  }

  function offer(offered, chosen = 0) {
    [options, active] = [offered, chosen];
    const row = (option, place) =>
      el(
        "li",
        { id: `${id}-${place}`, role: "option", "aria-selected": place === active, onclick: () => choose(option) },
        option.content,
      );
    fill(list, options.map(row));
    input.ariaExpanded = options.length > 0;
    input.setAttribute("aria-activedescendant", options.length ? `${id}-${active}` : "");
  }

  function choose(option) {
    if (!option?.run) return;
    input.blur();
    option.run();
  }

  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && options.length) offer(options, (active + step + options.length) % options.length);
    else if (event.key === "Enter")
      choose(options[active] ?? (ask && input.value.trim() && question(input.value.trim())));
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  }

  return el("div.searchbox", icon("search"), input, ask && el("kbd", { "aria-hidden": true }, "/"), list);
}
