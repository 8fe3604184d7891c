// Denying, retyping and ending an edge. Each writes a line of Markdown and commits it.

import { post } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { poll } from "../base/live.js";
import { UNTYPED, relation, schema } from "../base/schema.js";
import { toast } from "../base/states.js";
import { shortCommit, spoken } from "../base/words.js";
import { scene, select } from "../scene/scene.js";

export function corrections(edge) {
  const holder = el("div.corrections");
  const { source, type, target } = edge;
  const page = el("bdi", source.split("#")[0]);

  function offer() {
    const mayEnd = !edge.ended && type !== UNTYPED && (relation(type)?.can_end || !relation(type)?.declared);
    const button = (label, onclick) => el("button", { onclick, "data-key": "correct" }, label);
    fill(
      holder,
      el(
        "div.row",
        el("span.grow.muted", "Is it wrong?"),
        button("Deny", deny),
        button("Retype", retype),
        mayEnd && button("End", end),
      ),
      el("p.hint", "A correction is written into ", page, " and committed."),
    );
  }

  function deny() {
    confirm("Deny the edge", "Denied", [el("p", "The edge never held. It goes, whichever page states it.")], () => ({
      op: "deny_relation",
    }));
  }

  function retype() {
    const fits = (types, slug) => !types.length || types.includes(scene.pages.get(slug)?.type);
    const others = schema.relations
      .filter(({ name }) => name !== type && name !== UNTYPED)
      .toSorted((a, b) => a.name.localeCompare(b.name));
    const groups = Map.groupBy(others, ({ sources, targets }) =>
      fits(sources, source) && fits(targets, target) ? "Fits these pages" : "Others",
    );
    const options = (label) =>
      groups.has(label) &&
      el(
        "optgroup",
        { label },
        groups.get(label).map(({ name }) => el("option", { value: name }, spoken(name))),
      );
    const choice = el(
      "select",
      { required: true },
      el("option", { value: "" }, "Choose…"),
      options("Fits these pages"),
      options("Others"),
    );
    confirm("Retype the edge", "Retyped", [el("label.field", "The right relation", choice)], () => ({
      op: "retype_relation",
      new_type: choice.value,
    }));
  }

  function end() {
    const until = el("input", { placeholder: "2026, 2026-03 or 2026-03-14" });
    confirm("End the edge", "Ended", [el("label.field", "When it ended, if you know", until)], () => ({
      op: "end_relation",
      until: until.value.trim() || null,
    }));
  }

  function confirm(action, done, fields, describe) {
    const [refusal, submit] = [el("div", { role: "alert" }), el("button.primary", { "data-key": "correct" }, action)];
    async function send(event) {
      event.preventDefault();
      submit.disabled = true;
      const edit = { source, type, target, ...describe() };
      try {
        const { commit } = await post("/v1/edits", { edits: [edit] });
        toast(`${done}, in commit ${shortCommit(commit)}.`);
        offer();
        select(
          edit.op === "deny_relation" ? { node: source } : { edge: { source, type: edit.new_type ?? type, target } },
        );
        await poll();
      } catch (problem) {
        fill(refusal, el("p.notice.bad", problem.message));
        submit.disabled = false;
      }
    }
    const cancel = el("button", { type: "button", onclick: offer, "data-key": "correct" }, "Cancel");
    fill(holder, el("form", { onsubmit: send }, fields, refusal, el("div.row", submit, cancel)));
    holder.querySelector("input, select")?.focus();
  }

  offer();
  return holder;
}
