// The time slider: one step a month, from the scene's earliest date to now, and then "all time".

import { el, fill } from "../base/dom.js";
import { adjust, scene } from "./scene.js";

const toStep = (date) => 12 * Number(date.slice(0, 4)) + Number(date.slice(5, 7) || 1) - 1;
const toMonth = (step) =>
  `${String(Math.floor(step / 12)).padStart(4, "0")}-${String((step % 12) + 1).padStart(2, "0")}`;
const inWords = (month) => new Date(`${month}-15`).toLocaleDateString("en", { month: "short", year: "numeric" });

export function timeSlider() {
  const input = el("input", {
    type: "range",
    "aria-label": "Show the graph as of",
    oninput: () => adjust({ at: input.value === input.max ? null : toMonth(Number(input.value)) }),
  });
  const [first, reading] = [el("small"), el("output")];
  const element = el("label.slider", first, input, reading);

  function update() {
    const { at } = scene.view;
    const periods = [...scene.edges.values()].flatMap((edge) => edge.periods);
    const dates = [
      at,
      ...periods.flatMap(({ since, until }) => [since, until]),
      ...[...scene.pages.values()].map((page) => page.date),
    ];
    const steps = dates.filter(Boolean).map(toStep);
    const now = toStep(new Date().toISOString());
    const earliest = Math.min(now, ...dates.slice(1).filter(Boolean).map(toStep)) - 1;
    Object.assign(input, {
      min: Math.min(earliest, ...steps),
      max: Math.max(now, ...steps) + 1,
      disabled: !steps.length,
    });
    input.value = at ? toStep(at) : input.max;
    input.ariaValueText = at ? `As of ${inWords(at)}` : "All time";
    fill(first, steps.length ? toMonth(Number(input.min)).slice(0, 4) : "No dates");
    fill(reading, input.ariaValueText).classList.toggle("set", Boolean(at));
  }

  return { element, update };
}
