// Says which of a comparison's rule sets gives the shortest games.

import { listed, number, percent } from "../words.js";
import { clearOfZero, shareUnended } from "./parts.js";

// The mean is of the games that end, so it flatters a rule set under which many do not.
const MOST_UNENDED = 0.01;
// Even a few games that were cut off may be long enough to change the mean.
const MOST_CUT_OFF = 0.001;
const MOST_NAMED = 4;

export const isComparable = ({ outcomes }) => outcomes.turn_limit.share <= MOST_CUT_OFF;

const meanOf = ({ result }) => result.turns.mean;

function quoted(variants) {
  const names = variants.map(({ name }) => `“${name}”`);
  return listed(names.length > MOST_NAMED ? [...names.slice(0, 3), `${names.length - 3} more`] : names);
}

/** The service measures each rule set against the first, deal by deal. Other pairs go by their intervals. */
function mayBeLuck(one, other) {
  const paired = (!one.difference || !other.difference) && (one.difference ?? other.difference).mean_turns;
  if (paired) return !clearOfZero(paired.ci95);
  return one.result.turns.ci95[1] >= other.result.turns.ci95[0];
}

function tellRanking([best, ...others], { exhaustive }) {
  const level = others.filter((each) => (exhaustive ? meanOf(each) === meanOf(best) : mayBeLuck(best, each)));
  const means = new Set([best, level.at(-1) ?? best].map((each) => number(meanOf(each), 1)));
  const turns = `${[...means].join(" to ")} turns on average`;
  if (level.length) return `${quoted([best, ...level])} are shortest, at ${turns}: too close to call.`;
  const next = others.length
    ? ` Next is ${quoted(others.slice(0, 1))}, at ${number(meanOf(others[0]), 1)}.`
    : "";
  return `${quoted([best])} is shortest, at ${turns}.${next}`;
}

function tellLeftOut(variants) {
  if (variants.length > MOST_NAMED)
    return [`${quoted(variants)} are not ranked: too many of their games did not end.`];
  return variants.map(
    ({ name, result }) =>
      `“${name}” is not ranked: ${percent(shareUnended(result))} of its games did not end.`,
  );
}

export function tellShortest(job) {
  const { variants, final } = job.result;
  const ranked = variants
    .filter(({ result }) => shareUnended(result) <= MOST_UNENDED && isComparable(result))
    .sort((one, other) => meanOf(one) - meanOf(other));
  const leftOut = tellLeftOut(variants.filter((each) => !ranked.includes(each)));
  const ranking = ranked.length ? [`${final ? "" : "So far, "}${tellRanking(ranked, job)}`] : [];
  return [...ranking, ...leftOut].join(" ");
}
