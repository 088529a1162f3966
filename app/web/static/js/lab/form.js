// The form that sets up a simulation, a comparison or an exact analysis.

import { goTo } from "../address.js";
import { post } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { clearErrors, field, group, more, numberInput, onSubmit, readNumber, textInput } from "../fields.js";
import { deckFields, rulesFields, seedField } from "../setup-fields.js";
import { deckSize, number } from "../words.js";
import { KINDS } from "./kinds.js";
import { USUAL_VARIANTS, variantFields } from "./variants.js";

const USUAL_GAMES = 2_000_000;
const TINY_DECK = { ranks: 4, suits: 1 };

/** Gives `run`, which fills the form with an experiment and submits it. */
export function buildForm(form, presets) {
  const [rules, variants, deck, seed] = [
    rulesFields(presets),
    variantFields(presets),
    deckFields(),
    seedField(),
  ];
  const [players, games] = [numberInput(), numberInput()];
  const [everyDeal, fillUp] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const holding = textInput({ placeholder: "Such as A A K" });
  const about = h("p", { class: "hint" });
  const submit = h("button", { class: "gold" });
  const modes = Object.entries(KINDS).map(([value, { verb }]) =>
    h("label", {}, h("input", { type: "radio", name: "kind", value, onchange: switchKind }), verb),
  );
  const gamesField = field("Games", games, "games");
  const everyDealField = field("Play every deal once instead", everyDeal, "every-deal");
  const extras = more(
    "Starting hand and seed",
    field("Player 1 is dealt", holding, "hands"),
    field("and more, up to an even share", fillUp, "fill-up"),
    seed.element,
  );
  fill(
    form,
    group(
      "",
      h("div", { class: "modes", role: "radiogroup", "aria-label": "Kind of run" }, modes),
      about,
      h("div", { class: "row" }, field("Players", players, "players"), gamesField),
      everyDealField,
      deck.element,
      rules.element,
      variants.element,
      extras,
    ),
  );
  form.firstChild.append(submit);
  const kind = () => form.elements.kind.value;
  const playsEveryDeal = () => kind() === "simulations" && everyDeal.checked;

  function adapt() {
    about.textContent = KINDS[kind()].about;
    submit.textContent = KINDS[kind()].verb;
    rules.element.hidden = kind() === "comparisons";
    variants.element.hidden = kind() !== "comparisons";
    gamesField.hidden = seed.element.hidden = kind() === "analyses";
    everyDealField.hidden = kind() !== "simulations";
    games.disabled = playsEveryDeal();
  }

  /** The usual deck cannot be solved, so an untouched one gives way to a tiny one, and comes back. */
  function switchKind() {
    const [from, to] = kind() === "analyses" ? [{ ranks: 13, suits: 4 }, TINY_DECK] : [TINY_DECK, {}];
    const { ranks, suits } = deck.read();
    if (ranks === from.ranks && suits === from.suits) deck.write(to);
    clearErrors(form);
    adapt();
  }

  function write(experiment) {
    form.elements.kind.value = experiment.kind;
    players.value = 2;
    games.value = number(experiment.games ?? USUAL_GAMES);
    everyDeal.checked = false;
    holding.value = experiment.holding ?? "";
    fillUp.checked = experiment.fillUp ?? true;
    extras.open = Boolean(experiment.holding);
    deck.write(experiment.deck);
    rules.write(experiment.rules ?? { preset: presets[0].name });
    variants.write(USUAL_VARIANTS);
    seed.write(null);
    adapt();
  }

  function readHands(seats) {
    // With a bad number of players, that is the fault to hear about.
    if (!holding.value.trim() || !(seats >= 2 && seats <= 64)) return undefined;
    const size = fillUp.checked
      ? Math.floor(deckSize({ ranks: 13, suits: 4, jokers: 0, ...deck.read() }) / seats)
      : undefined;
    return [{ holding: holding.value, size }, ...Array(seats - 1).fill("rest")];
  }

  function read() {
    const seats = readNumber(players) ?? 2;
    const setup = { players: seats, deck: deck.read(), hands: readHands(seats) };
    if (kind() === "analyses") return { ...setup, rules: rules.read() };
    const run = { ...setup, seed: seed.read(), games: playsEveryDeal() ? "all" : readNumber(games) };
    return kind() === "comparisons" ? { ...run, variants: variants.read() } : { ...run, rules: rules.read() };
  }

  everyDeal.addEventListener("change", adapt);
  onSubmit(form, async () => {
    const asked = kind();
    goTo(`${asked}/${(await post(asked, read())).id}`);
    byId("run").focus({ preventScroll: true });
  });
  write({ kind: "simulations" });
  return {
    run(experiment) {
      write(experiment);
      form.requestSubmit();
    },
  };
}
