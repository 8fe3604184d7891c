// What a scene starts from: a page, a question, the paths between two pages, or a chain of succession.

import { at, get, post } from "../base/api.js";
import { UNTYPED, successions } from "../base/schema.js";

const OPENING_NEIGHBOURS = 24;
const DRAWN_ANSWERS = 50;
const FINDERS = { page: around, ask: asked, to: between, chain };

/** `slugs` are the pages to draw, `proof` the edges that lead from `starts` to `answers`, and `reply` is the server's. */
export async function lookUp(origin) {
  const find = FINDERS[Object.keys(FINDERS).find((name) => origin[name])];
  const { starts = [], answers = [], proof = [], others = [], reply } = find ? await find(origin) : {};
  const slugs = [
    ...new Set([...starts, ...proof.flatMap((edge) => [edge.source, edge.target]), ...answers, ...others]),
  ];
  return { slugs, starts, answers, proof, reply };
}

/** A few neighbours of each kind, so that one large group does not crowd out the rest. */
export function fairShare(groups, budget) {
  const stated = groups.filter((group) => group.type !== UNTYPED);
  const offered = stated.length ? stated : groups;
  const ranked = offered.flatMap((group) =>
    group.neighbours.map((neighbour, rank) => ({ slug: neighbour.slug, rank })),
  );
  const kept = new Set(
    [...new Set(ranked.toSorted((a, b) => a.rank - b.rank).map(({ slug }) => slug))].slice(0, budget),
  );
  return [...new Set(ranked.map(({ slug }) => slug))].filter((slug) => kept.has(slug));
}

async function around({ page }) {
  const { groups } = await get(at("neighbours", page), { when: "ever", limit: OPENING_NEIGHBOURS });
  return { starts: [page], others: fairShare(groups, OPENING_NEIGHBOURS) };
}

async function asked({ ask, plan }) {
  const reply = await post("/v1/query", {
    question: ask,
    max_answers: DRAWN_ANSWERS,
    ...(plan && { plan: JSON.parse(plan) }),
  });
  const proof = reply.answers.flatMap((answer) => answer.path);
  const named = reply.plan?.start ?? [];
  const onPaths = named.filter((slug) => proof.some((edge) => edge.source === slug || edge.target === slug));
  const starts = onPaths.length ? onPaths : named;
  const others = reply.answers.length || starts.length ? [] : reply.results.map((result) => result.slug);
  return {
    reply,
    proof,
    others,
    starts: reply.plan?.form === "connection" && proof.length ? starts.slice(0, 1) : starts,
    answers: reply.answers.map((answer) => answer.slug),
  };
}

async function between({ from, to }) {
  const reply = await post("/v1/path", { source: from, target: to });
  return { reply, starts: [from], answers: [to], proof: reply.paths.flat() };
}

/** The chain runs from the pages that replace nothing to those that nothing has replaced. */
async function chain({ chain: slug }) {
  const names = successions();
  const steps = [`${names.map((name) => `<>${name}`).join("|")}+`];
  const { answers } = await post("/v1/walk", { start: slug, steps, when: "ever", max_answers: DRAWN_ANSWERS });
  const { pages, edges } = await post("/v1/subgraph", { slugs: [slug, ...answers.map((answer) => answer.slug)] });
  const proof = edges.filter((edge) => names.includes(edge.type));
  const lacking = (end) => pages.map((page) => page.slug).filter((each) => !proof.some((edge) => edge[end] === each));
  return { proof, starts: lacking("source"), answers: lacking("target"), reply: { pages } };
}
