// Ready-made experiments. Each fills in the form, and runs it.

const BEDTIME = [
  {},
  { preset: "bicycle" },
  { face_down: 5 },
  { wars_to_win: 3 },
  { max_turns: 100, at_limit: "most_cards" },
  { preset: "one-pass" },
].map((rules) => ({ rules: { preset: "classic", ...rules } }));

const STRATEGIES = [
  ["At random (as seat 2 does)", "random"],
  ["Low cards first", "low_first"],
  ["High cards first", "high_first"],
  ["Counting cards", "counter"],
].map(([name, pickup]) => ({ name, rules: { preset: "classic", pickup: [pickup, "random"] } }));

export const QUESTIONS = [
  { text: "How long does a game last?", card: "KS", kind: "simulations" },
  {
    text: "I have only the four aces. Can I win?",
    card: "AH",
    kind: "simulations",
    holding: "A A A A",
    fillUp: false,
  },
  {
    text: "Which rules get us to bed soonest?",
    card: "QD",
    kind: "comparisons",
    games: 300_000,
    variants: BEDTIME,
  },
  { text: "Is there a strategy?", card: "JC", kind: "comparisons", games: 500, variants: STRATEGIES },
  {
    text: "Can a game go on for ever?",
    card: "JOKER",
    kind: "simulations",
    rules: { preset: "codingame" },
    games: 200_000,
  },
  { text: "What if there were just four cards?", card: "4C", kind: "analyses", deck: { ranks: 4, suits: 1 } },
  {
    text: "Is it really 277 turns? Solve the full deck.",
    card: "7D",
    kind: "analyses",
    rules: { preset: "classic", pickup: "shuffle_in" },
  },
];
