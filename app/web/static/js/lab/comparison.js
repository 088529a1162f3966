// A comparison's rule sets, side by side.

import { fill, h, seatColour, smallButton } from "../dom.js";
import { bars } from "../plot.js";
import { chosenRules, describeRules } from "../rules.js";
import { describeDeal } from "../setups.js";
import { counted, duration, number, percent } from "../words.js";
import {
  basisOf,
  clearOfZero,
  leastMean,
  margin,
  ofThoseEnded,
  paceOf,
  panel,
  WAYS_TO_WIN,
  wonOtherwise,
} from "./parts.js";
import { picture } from "./pictures.js";
import { replay } from "./replays.js";
import { isComparable, tellShortest } from "./shortest.js";
import { sweptName } from "./sweep.js";
import { sweepPanels, sweepsNumbers } from "./sweep-plots.js";

/** Whether all the rule sets have the same players and cards, as those from the form do. */
export const dealtAlike = (setups) =>
  new Set(setups.map(({ players, deck, hands }) => JSON.stringify([players, deck, hands]))).size === 1;

const small = (...words) => h("small", {}, words);

/** A difference from the first rule set. In a sample, one whose interval holds zero may be luck. */
function change(difference, { exhaustive }, unit, scale = 1) {
  if (!difference) return null;
  const { value, ci95 } = difference;
  if (!exhaustive && !clearOfZero(ci95)) return small("no clear difference");
  const size = number(Math.abs(value) * scale, scale > 1 ? 2 : 1);
  return small(`${value < 0 ? "−" : "+"}${size} ${exhaustive ? "" : margin(ci95, scale)} ${unit}`);
}

const coverage = (result) => ofThoseEnded(result) && small(ofThoseEnded(result));
const anyEndIn = (outcome) => (variants) => variants.some(({ result }) => result.outcomes[outcome].count);
const shareOf = (outcome) => (variant) => percent(variant.result.outcomes[outcome].share, 2);

const waysWon = ({ won_by: wonBy }) =>
  Object.entries(WAYS_TO_WIN)
    .filter(([way]) => wonBy[way].count)
    .map(([way, label]) => small(`${label}: ${percent(wonBy[way].share)}`));

/** A row of buttons. They wait for the run's end, since until then the table is made anew several times a second. */
const recordRow = (name, none) => ({
  when: (variants, ended) => ended && variants.some(({ result }) => result.records[name]),
  cell({ result }, _, path) {
    const record = result.records[name];
    if (!record) return none;
    return smallButton([counted(record.value, "turn"), small("Replay it")], () => replay(path, record.index));
  },
});

/**
 * `cell` gets a variant, the job and the variant's path, and gives null if no game ended.
 * `when` gets all the variants, and whether the job has ended.
 */
const ROWS = {
  Rules: { cell: ({ setup }) => small(describeRules(chosenRules(setup))) },
  Deal: {
    when: (variants) => !dealtAlike(variants.map(({ setup }) => setup)),
    cell: ({ setup }) => small(describeDeal(setup)),
  },
  "Mean turns": {
    cell: ({ result, difference }, job) =>
      result.turns && [
        number(result.turns.mean, 1),
        coverage(result),
        isComparable(result) &&
          isComparable(job.result.variants[0].result) &&
          change(difference?.mean_turns, job, "turns"),
      ],
  },
  "Mean turns, unfinished games too": {
    when: anyEndIn("turn_limit"),
    cell: (variant) => (leastMean(variant) ? `at least ${number(leastMean(variant), 1)}` : "none cut off"),
  },
  "Median turns": {
    cell: ({ result }) => result.turns && [number(result.turns.median), coverage(result)],
  },
  "Median time": {
    cell: ({ result }) => result.minutes && [duration(result.minutes.median * 60), coverage(result)],
  },
  "Mean wars": { cell: ({ result }) => result.wars && [number(result.wars.mean, 1), coverage(result)] },
  "Cut off": { when: anyEndIn("turn_limit"), cell: shareOf("turn_limit") },
  "Never end": {
    cell: ({ result: { outcomes }, difference }, job) => [
      percent(outcomes.cycle.share, 2),
      outcomes.turn_limit.count
        ? small("or more, as some were cut off")
        : change(difference?.cycle_share, job, "points", 100),
    ],
  },
  Draws: { when: anyEndIn("draw"), cell: shareOf("draw") },
  "Won by": {
    when: (variants) => variants.some(({ result }) => wonOtherwise(result)),
    cell: ({ result }) => (result.outcomes.won.count ? waysWon(result) : "none won"),
  },
};

const RECORD_ROWS = {
  "Longest game": recordRow("longest", null),
  "Longest cycle": recordRow("longest_cycle", "none"),
};

function winRows(variants) {
  const seats = Math.max(...variants.map(({ result }) => result.wins.length));
  const cellOf = (at) => (variant, job) => [
    variant.result.wins[at] ? percent(variant.result.wins[at].share, 2) : "no such seat",
    at === 0 && change(variant.difference?.seat_1_wins, job, "points", 100),
  ];
  return Array.from({ length: seats }, (_, at) => [`Seat ${at + 1} wins`, { cell: cellOf(at) }]);
}

function tableParts(job, path, ended) {
  const { variants } = job.result;
  const head = h(
    "tr",
    {},
    h("td"),
    variants.map(({ name }) => h("th", { scope: "col" }, name)),
  );
  const rows = [...Object.entries(ROWS), ...winRows(variants), ...Object.entries(RECORD_ROWS)]
    .filter(([, { when }]) => when?.(variants, ended) ?? true)
    .map(([title, { cell }]) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, title),
        variants.map((variant, at) =>
          h("td", {}, cell(variant, job, `${path}/variants/${at}`) ?? "none ended"),
        ),
      ),
    );
  return [h("thead", {}, head), h("tbody", {}, rows)];
}

/** Where games were cut off, the bar is the least that the mean can be. */
function meanBars(variants) {
  const meanOf = (variant) => leastMean(variant) ?? variant.result.turns?.mean ?? 0;
  const longest = Math.max(1, ...variants.map(meanOf));
  return bars(
    variants.map((variant, at) => ({
      label: variant.name,
      share: meanOf(variant) / longest,
      colour: seatColour(at + 1),
      value: meanOf(variant)
        ? `${leastMean(variant) ? "≥ " : ""}${number(meanOf(variant), 1)} turns`
        : "none ended",
    })),
  );
}

/** Where the seats pick up in different ways, the question is who wins. */
function winsPanel(variants) {
  if (!variants.some(({ setup }) => new Set([setup.rules.pickup].flat()).size > 1)) return null;
  const shares = variants.map(({ name, result: { wins } }, at) => ({
    label: name,
    share: wins[0].share,
    colour: seatColour(at + 1),
    value: percent(wins[0].share),
  }));
  return panel({ title: "How often seat 1 wins", whole: true }, bars(shares));
}

/** The API names a sweep's variants for programs, such as "max_turns 10". */
function inWords(job) {
  if (!job.sweep) return job;
  const variants = job.result.variants.map((variant, at) => ({
    ...variant,
    name: sweptName(job.sweep, job.sweep.values[at]),
  }));
  return { ...job, result: { ...job.result, variants } };
}

export function comparisonView(path, signal) {
  // These stay from one state of the job to the next, so that the table stays where it was scrolled to.
  const [note, table] = [h("p", { class: "hint" }), h("table", { class: "side-by-side" })];
  const sideBySide = panel(
    { title: "Side by side", whole: true },
    note,
    h("div", { class: "sideways", tabindex: 0 }, table),
  );
  return (given, ended) => {
    const job = inWords(given);
    const { variants } = job.result;
    note.textContent = `${basisOf(job)} Differences are from “${variants[0].name}”. Times are ${paceOf(job)}.`;
    fill(table, tableParts(job, path, ended));
    return [
      !sweepsNumbers(job) && winsPanel(variants),
      panel(
        {
          title: "Mean length",
          note: "Endless games do not count. Those cut off count at the limit.",
          whole: true,
        },
        h("p", { class: "verdict" }, tellShortest(job)),
        !sweepsNumbers(job) && meanBars(variants),
      ),
      sweepsNumbers(job) && sweepPanels(job),
      sideBySide,
      ended &&
        panel(
          { title: "Still playing?", whole: true },
          picture(`${path}/charts/survival.svg`, {
            alt: "For each rule set, the share of games still going after each turn",
            signal,
          }),
        ),
    ];
  };
}
