// Numbers, names and times in words.

const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const RECENT_SECONDS = 14 * 86400;

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const spoken = (name) => name.replaceAll("_", " ");
export const shortCommit = (commit) => commit.slice(0, 7);

/** An edge's periods, such as `2019 to 2021; since 2024`. */
export function timing(edge) {
  const inWords = ({ since, until, ended }) => {
    if (until) return since ? `${since} to ${until}` : `until ${until}`;
    return [since && `since ${since}`, ended && "ended"].filter(Boolean).join(", ");
  };
  return edge.periods.map(inWords).filter(Boolean).join("; ");
}

export function ago(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  if (seconds > RECENT_SECONDS) return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? [];
  return unit ? `${counted(Math.floor(seconds / length), unit)} ago` : "just now";
}
