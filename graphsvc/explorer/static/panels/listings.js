// A page's relations, backlinks and timeline.

import { at, get } from "../base/api.js";
import { el } from "../base/dom.js";
import { edgeKey, linkTo, pageLink, relationTag } from "../base/marks.js";
import { statedFirst } from "../base/schema.js";
import { empty, more, pagedList } from "../base/states.js";
import { number, spoken, timing } from "../base/words.js";
import { reveal } from "../scene/scene.js";

const PAGE_SIZE = 50;
const neighbours = (slug, options) => get(at("neighbours", slug), { when: "ever", limit: PAGE_SIZE, ...options });

export async function relationsTab({ node }) {
  const { groups } = await neighbours(node.slug);
  const row = ({ edge, ...page }) =>
    el(
      "li",
      pageLink(page),
      el("small", timing(edge)),
      el(
        "button.link",
        {
          "data-key": edgeKey(edge),
          "aria-label": `Why ${spoken(edge.type)} ${page.title}`,
          onclick: () => reveal({ edge }),
        },
        "Why?",
      ),
    );
  const rows = ({ type, direction, count, neighbours: listed }, offset = 0) => [
    listed.map(row),
    offset + PAGE_SIZE < count &&
      more(async () =>
        (await neighbours(node.slug, { type, direction, offset: offset + PAGE_SIZE })).groups.map((next) =>
          rows(next, offset + PAGE_SIZE),
        ),
      ),
  ];
  const group = (each) => {
    const sentence =
      each.direction === "out"
        ? ["this page ", relationTag(each.type), " …"]
        : ["… ", relationTag(each.type), " this page"];
    return el(
      "section",
      el("h4.row.spread", el("span", sentence), el("small", number(each.count))),
      el("ul.rows", rows(each)),
    );
  };
  return groups.length
    ? statedFirst(groups).map(group)
    : empty("No edges", "Edit the page and link another with [[its name]].");
}

/** The sentences on other pages that name this one, whichever way their edges run. */
export function backlinksTab({ node, page }) {
  const seen = new Set();
  async function read(offset = 0) {
    const { groups } = await neighbours(node.slug, { offset });
    const listed = groups.flatMap((group) => group.neighbours);
    const isFresh = (sentence) => {
      const key = JSON.stringify([sentence.page, sentence.line]);
      return sentence.page !== page && !seen.has(key) && seen.add(key);
    };
    const byPage = Map.groupBy(
      listed.flatMap(({ edge }) => edge.evidence).filter(isFresh),
      (sentence) => sentence.page,
    );
    const row = ([slug, sentences]) => {
      const holder = listed.find((each) => each.slug === slug);
      return el(
        "li",
        holder ? pageLink(holder) : linkTo(slug, slug),
        sentences.map(({ text, line }) => el("p.snippet", text, " ", linkTo(slug, `line ${line}`, line))),
      );
    };
    const hasMore = groups.some((group) => offset + PAGE_SIZE < group.count);
    return { items: [...byPage].map(row), next: hasMore && offset + PAGE_SIZE };
  }
  const none = empty("No other page links here", "Write [[", node.title, "]] in one that should.");
  return pagedList("ul.results", read, none);
}

export function timelineTab({ node, page }) {
  const row = ({ date, slug, title, type, line, text, source, kind }) =>
    el(
      "li",
      el("time", date),
      slug !== node.slug && slug !== page && pageLink({ slug, title, type }),
      el("p.snippet", text, source && ` (${source})`, " ", kind === "event" && linkTo(slug, `line ${line}`, line)),
    );
  async function read(offset) {
    const { entries, next_offset: next } = await get("/v1/timeline", { entity: node.slug, limit: PAGE_SIZE, offset });
    return { items: entries.map(row), next };
  }
  const example = el("code", "- 2026-03-14 | what happened");
  const none = empty("Nothing dated", "Add a line such as ", example, " under a Timeline heading.");
  return pagedList("ol.timeline", read, none);
}
