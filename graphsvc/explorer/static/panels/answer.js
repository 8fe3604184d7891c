// A question: how it was read, its answers with their proof, and the reading list with its ranks.

import { el } from "../base/dom.js";
import { edgeKey, graphAddress, linkTo, pageLink, statusBadge, typeMark } from "../base/marks.js";
import { empty } from "../base/states.js";
import { counted } from "../base/words.js";
import { scene, titleOf } from "../scene/scene.js";
import { citation, heading, section, steps } from "./parts.js";

const ARMS = ["graph", "text", "vector"];

export function answerPanel() {
  const { ask } = scene.view.origin;
  const { plan, answers, results, warnings, total, verdict } = scene.found.reply;
  const title = plan?.form === "connection" ? counted(total, "path") : counted(total, "answer");
  return {
    content: [
      el("header", el("small.kicker", "Question"), heading(ask)),
      reading(plan),
      verdict && el("p.verdict", verdict === "yes" ? "Yes" : "No, not as far as the pages say"),
      plan?.candidates.length > 0 && candidates(ask, plan),
      answers.length > 0 && section(title, answerList(answers, results)),
      plan &&
        !answers.length &&
        !plan.candidates.length &&
        !verdict &&
        empty(
          "The graph knows of none",
          "No page states this. Check how the question was read, or look through the pages below.",
        ),
      warnings.map((warning) => el("p.notice", warning)),
      results.length > 0
        ? section("Reading list", el("ol.results", results.map(result)))
        : empty("No page matches", "Try other words, or part of a page's name."),
    ],
  };
}

function reading(plan) {
  if (!plan)
    return el(
      "div.reading",
      el("small.kicker", "Read as"),
      el("p", "A search. It names no relation, so pages are ranked by their words, meaning and links."),
    );
  const dates = (each) => ["dated", "ended"].map((field) => each[field] && `${field} ${each[field]}`);
  const step = (each) =>
    el("code", [each.step ?? each, each.when, each.type, ...dates(each)].filter(Boolean).join(" · "));
  const when = plan.when !== "now" && el("code", `when: ${plan.when}`);
  return el(
    "div.reading",
    el("small.kicker", "Read as"),
    el("p", plan.sentence),
    el("p.plan", plan.steps.map(step), plan.then.map(step), when),
  );
}

/** Choosing a page runs the same plan again from there. */
function candidates(ask, plan) {
  const choice = ({ slug, title, type, name }) => {
    const others = plan.candidates.filter((each) => each.name !== name);
    const needs = (branch) => !branch.start.length || (branch === plan && plan.form === "connection");
    const open = [plan, ...plan.plus, ...plan.also, ...plan.without].find(needs);
    const started = (branch) => (branch === open ? { ...branch, start: [...branch.start, slug] } : branch);
    const chosen = {
      ...started(plan),
      plus: plan.plus.map(started),
      also: plan.also.map(started),
      without: plan.without.map(started),
      candidates: others,
    };
    return el(
      "li",
      el("a.page", { href: graphAddress({ ask, plan: JSON.stringify(chosen) }) }, typeMark(type), el("bdi", title)),
      el("small", slug),
    );
  };
  return section("Which one do you mean?", el("ul.rows", plan.candidates.map(choice)));
}

/** A sentence that proves a step of several answers is quoted once. */
function answerList(answers, results) {
  const quoted = new Set();
  const item = (answer) => {
    const path = answer.path.map((edge) => (quoted.has(edgeKey(edge)) ? { ...edge, evidence: [] } : edge));
    for (const edge of path) quoted.add(edgeKey(edge));
    const page = scene.pages.get(answer.slug) ?? answer;
    return el(
      "li",
      el("div.row.spread", pageLink(page), statusBadge(page), ranks(results.find((each) => each.slug === answer.slug))),
      steps(path),
      answer.quote && el("p.hint", el("q", answer.quote.text), " ", citation(answer.quote)),
    );
  };
  return el("ol.answers", answers.map(item));
}

function result(found) {
  return el(
    "li",
    el("div.row.spread", pageLink(found), ranks(found)),
    found.successor && el("p.hint", statusBadge(found), " by ", linkTo(found.successor, titleOf(found.successor))),
    el("p.snippet", found.snippet),
  );
}

function ranks(found) {
  const rank = (arm) => {
    const place = found.ranks[arm];
    return el(
      place ? "span" : "span.none",
      { title: place ? `Ranked ${place} by ${arm}` : `Not found by ${arm}` },
      `${arm} `,
      el("b", place ?? "–"),
    );
  };
  return found && el("span.ranks", ARMS.map(rank));
}
