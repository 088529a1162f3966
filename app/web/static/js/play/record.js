// A stored game and its turns. A turn that is asked for is read from the history, or played if it is new.

import { get, post, postPromptly } from "../api.js";
import { shortNames } from "../names.js";
import { takePot } from "./pot.js";
import { setsAside } from "./scene.js";

const PAGE = 200;
const MOST_KEPT = 5000;
// Somebody with the same link has played on.
const OVERTAKEN = ["game_over", "unexpected_turn", "order_needed"];

export class GameRecord {
  #turns = new Map();
  // False where the visitor may only watch what has been played.
  mayPlay = true;

  static async open(id) {
    const game = await get(`games/${id}`);
    return new GameRecord(game, game.turn ? await get(`games/${id}`, { turn: 0 }) : game);
  }

  constructor(game, deal = game) {
    this.game = game;
    this.path = `games/${game.id}`;
    this.names = shortNames(game.players.map(({ name }) => name));
    this.dealt = deal.players.map(({ count }) => count);
  }

  get potKey() {
    return `${this.path}/${this.game.turn}`;
  }

  endsAt(number) {
    return this.game.status !== "active" && number >= this.game.turn;
  }

  /** The turn, or null if the game ends before it. If it must be played, `batch` turns are. */
  async turn(number, batch = 1) {
    if (number > this.game.turn) await this.play(number - this.game.turn + batch - 1);
    if (number > this.game.turn) return null;
    // Start a little earlier, for somebody who is stepping back. A page of huge turns may stop short.
    for (const cursor of [Math.max(0, number - PAGE / 4), number - 1]) {
      if (!this.#turns.has(number))
        this.#keep((await get(`${this.path}/turns`, { cursor, limit: PAGE })).items);
    }
    return this.#turns.get(number);
  }

  /** As `turn`, with the `tallies` that a scene shows. The history lacks them, so they cost a request. */
  async turnToShow(number, batch) {
    const turn = await this.turn(number, batch);
    const { rules } = this.game.setup;
    if (!turn || turn.tallies || !(rules.wars_to_win || setsAside(rules))) return turn;
    const { players } = number === this.game.turn ? this.game : await get(this.path, { turn: number });
    turn.tallies = players.map(({ wars_won, pile }) => ({ wars_won, aside: pile.length }));
    return turn;
  }

  /** Plays on, up to the next choice. A pot that awaits its order is taken as it lies. */
  async play(count) {
    const { status, choosing, turn } = this.game;
    if (status !== "active" || !this.mayPlay) return;
    const body = { count };
    if (choosing) Object.assign(body, { order: takePot(this.potKey, choosing.cards), expected_turn: turn });
    try {
      const { game, turns } = await (count === 1 ? postPromptly : post)(`${this.path}/turns`, body);
      this.game = game;
      this.#keep(turns);
    } catch (problem) {
      if (!OVERTAKEN.includes(problem.code)) throw problem;
      this.game = await get(this.path);
    }
  }

  #keep(turns) {
    if (this.#turns.size > MOST_KEPT) this.#turns.clear();
    for (const turn of turns) this.#turns.set(turn.number, turn);
  }
}
