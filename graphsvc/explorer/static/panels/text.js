// A page's properties and text, from the tree of elements that /v1/view gives.

import { el } from "../base/dom.js";
import { linkTo } from "../base/marks.js";
import { spoken } from "../base/words.js";

const PLAIN = new Set("p ul li blockquote pre code em strong del sup br hr table thead tr td aside span".split(" "));
const SHOWN_ABOVE = ["title", "type"];

export function textTab({ node, properties, body, truncated, cited, scrolls }) {
  const listed = properties.filter(({ key }) => !SHOWN_ABOVE.includes(key.toLowerCase()));
  const facts = el(
    "dl.facts.properties",
    listed.map(({ key, values }) => [el("dt", spoken(key)), el("dd", values.map(build))]),
  );
  const repeatsTitle = body[0]?.tag === "h1" && body[0].children?.join("") === node.title;
  const prose = el("div.prose", body.slice(repeatsTitle ? 1 : 0).map(build));
  if (cited) {
    const block =
      [...prose.querySelectorAll("[data-from]")].findLast((each) => Number(each.dataset.from) <= cited) ?? facts;
    block.classList.add("cited");
    if (scrolls) requestAnimationFrame(() => block.scrollIntoView({ block: "nearest" }));
  }
  return [
    listed.length > 0 && facts,
    prose.firstChild ? prose : el("p.muted", "This page has no text yet. Edit it to add some."),
    truncated && el("p.notice", "This is the start of a long page. Edit it to see all of it."),
  ];
}

function build(element) {
  if (typeof element === "string") return element;
  const { tag, line, slug, href, start } = element;
  const children = (element.children ?? []).map(build);
  const place = { "data-from": line };
  if (PLAIN.has(tag)) return el(tag, place, children);
  if (/^h[1-6]$/.test(tag)) return el(tag < "h3" ? "h4" : "h5", place, children);
  switch (tag) {
    case "ol":
      return el("ol", { start }, children);
    case "page":
      return linkTo(slug, children);
    case "a":
      return el("a.external", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, children);
    case "wanted":
      return el("span.wanted", { title: "No single page has this name" }, children);
    default:
      return el("span.badge", { title: "Images are not loaded" }, "image", children.length > 0 && ": ", children);
  }
}
