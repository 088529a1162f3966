// The form that sets up a simulation, a comparison or an exact analysis.

import { goTo } from "../address.js";
import { byId, fill, h } from "../dom.js";
import { clearErrors, field, group, more, numberInput, onSubmit, readNumber } from "../fields.js";
import { chosenRules, rulesWhenSolved } from "../rules.js";
import { deckFields, rulesFields, seedField } from "../setup-fields.js";
import { isUsualDeck } from "../setups.js";
import { number, playerNames } from "../words.js";
import { dealtAlike } from "./comparison.js";
import { holdingFields, holdingOf } from "./holding.js";
import { KINDS } from "./kinds.js";
import { startRun } from "./start.js";
import { sweepFields, sweptName } from "./sweep.js";
import { USUAL_VARIANTS, variantFields } from "./variants.js";

const USUAL_GAMES = 2_000_000;
const TINY_DECK = { ranks: 4, suits: 1 };

const asChosen = (variant) => ({ name: variant.name, rules: chosenRules(variant) });

/** What the form must hold to ask for this job again. */
function experimentOf(kind, { setup, games, exhaustive, listed, variants, sweep }) {
  return {
    kind,
    players: playerNames(setup).length,
    deck: setup.deck,
    everyDeal: exhaustive && !listed,
    ...(!exhaustive && { games }),
    ...(kind !== "analyses" && { seed: setup.seed }),
    ...(variants && !sweep ? { variants: variants.map(asChosen) } : { rules: chosenRules(setup), sweep }),
    ...holdingOf(setup),
  };
}

/** A job that was posted to the API may have settings for which the form has no field. */
const fitsForm = ({ setup, variants = [], sweep, listed }) =>
  !listed && holdingOf(setup) && (sweep || dealtAlike([setup, ...variants]));

/** Gives `run`, which fills the form with an experiment and submits it, and `match`, which fills it from a job. */
export function buildForm(form, presets) {
  const [rules, variants, deck, holding, seed] = [
    rulesFields(presets, { inLab: true }),
    variantFields(presets),
    deckFields(),
    holdingFields(),
    seedField(),
  ];
  const sweep = sweepFields(presets, adapt);
  const [players, games] = [numberInput(), numberInput()];
  const everyDeal = h("input", { type: "checkbox" });
  const about = h("p", { class: "hint" });
  const misfit = h("p", { class: "hint" }, "The run on show has hands or decks that this form cannot hold.");
  const submit = h("button", { class: "gold" });
  const modes = Object.entries(KINDS).map(([value, { verb }]) =>
    h("label", {}, h("input", { type: "radio", name: "kind", value, onchange: switchKind }), verb),
  );
  const playersField = field("Players", players, "players");
  const gamesField = field("Games", games, "games");
  const everyDealField = field("Play every deal once instead", everyDeal, "every-deal");
  const extras = more("Starting hand and seed", holding.element, seed.element);
  fill(
    form,
    group(
      "",
      h("div", { class: "modes", role: "radiogroup", "aria-label": "Kind of run" }, modes),
      about,
      misfit,
      h("div", { class: "row" }, playersField, gamesField),
      everyDealField,
      deck.element,
      sweep.element,
      rules.element,
      variants.element,
      extras,
    ),
  );
  form.firstChild.append(submit);
  const kind = () => form.elements.kind.value;
  let deckIsChosen = false;
  // The path of the run that the form was last filled from, or started.
  let matches = null;

  function adapt() {
    about.textContent = KINDS[kind()].about;
    submit.textContent = KINDS[kind()].verb;
    sweep.element.hidden = kind() !== "comparisons";
    variants.element.hidden = sweep.element.hidden || Boolean(sweep.swept());
    // What is swept has no field of its own, since that would play no part. A preset sets every rule.
    const swept = sweep.element.hidden ? null : sweep.swept();
    rules.element.hidden = !variants.element.hidden || swept === "rules.preset";
    rules.setSolving(kind() === "analyses");
    for (const each of [playersField, ...deck.element.querySelectorAll(".field")]) each.hidden = false;
    for (const each of swept ? form.querySelectorAll(`.field[data-loc~="${swept}"]`) : []) each.hidden = true;
    gamesField.hidden = everyDealField.hidden = seed.element.hidden = kind() === "analyses";
    games.disabled = everyDeal.checked;
  }

  function setSeats() {
    for (const part of [rules, variants]) part.setSeats(readNumber(players));
  }

  /** The usual deck cannot be solved, so it gives way to a tiny one and comes back, unless it was chosen. */
  function switchKind() {
    if (!deckIsChosen) deck.write(kind() === "analyses" ? TINY_DECK : {});
    clearErrors(form);
    adapt();
  }

  function write(experiment) {
    form.elements.kind.value = experiment.kind;
    players.value = experiment.players ?? 2;
    games.value = number(experiment.games ?? USUAL_GAMES);
    everyDeal.checked = Boolean(experiment.everyDeal);
    setSeats();
    deck.write(experiment.deck);
    deckIsChosen = !isUsualDeck(deck.read());
    rules.write(experiment.rules ?? { preset: presets[0].name });
    variants.write(experiment.variants ?? USUAL_VARIANTS);
    sweep.write(experiment.sweep);
    holding.write(experiment);
    seed.write(experiment.seed);
    extras.open = Boolean(experiment.holding) || experiment.seed !== undefined;
    misfit.hidden = true;
    clearErrors(form);
    adapt();
  }

  function read() {
    const setup = { players: readNumber(players), deck: deck.read() };
    setup.hands = holding.read(setup);
    if (kind() === "analyses") return { ...setup, rules: rulesWhenSolved(rules.read()) };
    const run = { ...setup, seed: seed.read(), games: everyDeal.checked ? "all" : readNumber(games) };
    if (!variants.element.hidden) return { ...run, variants: variants.read() };
    if (kind() === "simulations") return { ...run, rules: rules.read() };
    const swept = sweep.read();
    const [part, name] = swept.of.split(".");
    // The hidden field of what is swept may hold anything.
    const base = { ...run, rules: name === "preset" ? undefined : rules.read() };
    if (part === "rules")
      return { ...base, rules: base.rules && { ...base.rules, [name]: undefined }, sweep: swept };
    if (!holding.isGiven()) return { ...base, sweep: swept };
    return {
      ...base,
      hands: undefined,
      variants: swept.values.map((value) => withHand(setup, swept, value)),
    };
  }

  /** A sweep changes one setting, but the starting hand must change with the players and the deck. */
  function withHand(setup, swept, value) {
    const [part, name] = swept.of.split(".");
    const own = { [part]: name ? { ...setup.deck, [name]: value } : value };
    return { name: sweptName(swept, value), ...own, hands: holding.read({ ...setup, ...own }) };
  }

  players.addEventListener("input", setSeats);
  everyDeal.addEventListener("change", adapt);
  deck.element.addEventListener("input", () => (deckIsChosen = true));
  onSubmit(form, async () => {
    matches = await startRun(kind(), read());
    misfit.hidden = true;
    goTo(matches);
    byId("run").focus({ preventScroll: true });
  });
  write({ kind: "simulations" });
  return {
    run(experiment) {
      write(experiment);
      form.requestSubmit();
    },
    match(kind, job) {
      if (matches === `${kind}/${job.id}`) return;
      matches = `${kind}/${job.id}`;
      write(experimentOf(kind, job));
      misfit.hidden = Boolean(fitsForm(job));
    },
  };
}
