// Moves through a game. Each order waits for the one before, which it hurries or calls off.

import { keepAddress } from "../address.js";
import { report } from "../notice.js";
import { number } from "../words.js";
import { hurry, linger, relax } from "./motion.js";
import { sceneOf } from "./scene.js";
import { flourish, playOut, say, seatPlayers, show } from "./table.js";

const MOST_WAITING_FLIPS = 3;

export class Director {
  #queue = Promise.resolve();
  #orders = 0;
  #waiting = 0;
  #wake = () => {};
  #signal;
  #onChange;
  autoplaying = false;

  /**
   * It works until `signal` is aborted, and calls `onChange` with itself whenever the scene moves.
   * `seen` is the last turn whose end has been on the table. Turns are fetched ahead, but none after it is shown.
   */
  constructor(record, { seen, signal, onChange }) {
    this.record = record;
    this.scene = sceneOf(record);
    this.seen = Math.min(seen, record.game.turn);
    this.#signal = signal;
    this.#onChange = onChange;
    signal.addEventListener("abort", hurry);
    seatPlayers(record, record.game.setup.rules);
  }

  get path() {
    const { number, battles, settled } = this.scene;
    const battle = settled ? "" : `&battle=${battles}`;
    const seen = this.seen > this.scene.lastSettled ? `&seen=${this.seen}` : "";
    return `${this.record.path}?turn=${number}${battle}${seen}`;
  }

  /** Whether nothing follows this scene: the game is over, or this visitor may not play it on. */
  get isAtEnd() {
    const { ending, settled, number } = this.scene;
    return Boolean(ending) || (!this.record.mayPlay && settled && number >= this.record.game.turn);
  }

  flip() {
    if (this.#waiting <= MOST_WAITING_FLIPS) this.#order(() => this.#step());
  }

  /** Of several seeks that wait, only the last is made. */
  seek(turn, battles) {
    return this.#order((current) => current() && this.#jump(turn, battles));
  }

  back() {
    this.#order(() => this.#jump(Math.max(0, this.scene.number - 1)));
  }

  toEnd() {
    this.#order(async (current) => {
      if (this.isAtEnd) return;
      const headline = "Playing to the end…";
      say({ headline });
      await this.record.play("all");
      while (this.record.game.choosing && this.record.mayPlay && current()) {
        say({ headline, detail: `Turn ${number(this.record.game.turn)}. Your pots go under as played.` });
        await this.record.play("all");
      }
      await this.#jump(this.record.game.turn);
      if (this.scene.ending) flourish(this.scene);
    });
  }

  nextWar() {
    this.#order(async (current) => {
      const start = this.scene.number;
      for (let at = start + 1; !this.isAtEnd; at++) {
        const turn = await this.record.turn(at, Math.min(7 + at - start, 1000));
        if (!turn) return this.#jump(at);
        if (turn.wars || this.record.endsAt(at) || !current()) {
          await this.#jump(at - 1);
          return this.#step();
        }
        if ((at - start) % 500 === 0)
          say({ headline: "Looking for a war…", detail: `None up to turn ${number(at)}.` });
      }
    });
  }

  stopAutoplay() {
    if (this.autoplaying) this.#order(() => {});
  }

  /** `batch` gives how many turns to fetch at a time. */
  toggleAutoplay(batch) {
    if (this.autoplaying) return this.stopAutoplay();
    return this.#order(async (current) => {
      this.autoplaying = true;
      this.#onChange(this);
      try {
        while (current() && !this.isAtEnd) {
          await this.#step(batch());
          if (!this.isAtEnd)
            await this.#unlessOrdered(
              linger(this.scene.settled && this.scene.turn.wars ? 1500 : 600),
              current,
            );
        }
      } finally {
        this.autoplaying = false;
      }
    });
  }

  #unlessOrdered(wait, current) {
    return current() && Promise.race([wait, new Promise((resolve) => (this.#wake = resolve))]);
  }

  #order(work) {
    const order = ++this.#orders;
    const current = () => order === this.#orders && !this.#signal.aborted;
    this.#waiting++;
    hurry();
    this.#wake();
    this.#queue = this.#queue.then(async () => {
      if (current()) relax();
      try {
        if (!this.#signal.aborted) await work(current);
      } catch (error) {
        if (this.#signal.aborted) return;
        show(this.scene);
        report(error);
      } finally {
        this.#waiting--;
        if (!this.#signal.aborted) this.#onChange(this);
      }
    });
    return this.#queue;
  }

  async #jump(number, battles) {
    const target = Math.min(number, this.record.game.turn);
    const turn = target ? await this.record.turnToShow(target) : null;
    this.#signal.throwIfAborted();
    const scene = sceneOf(this.record, turn, battles);
    show(scene);
    this.#arrive(scene);
  }

  /** The next battle of this turn, or else the first of the next. */
  async #step(batch = 1) {
    const before = this.scene;
    if (this.isAtEnd) return;
    const turn = before.settled ? await this.record.turnToShow(before.number + 1, batch) : before.turn;
    if (!turn) return this.#jump(before.number);
    const scene = sceneOf(this.record, turn, before.settled ? 1 : before.battles + 1);
    await playOut(before, scene, this.#signal);
    this.#arrive(scene);
    await flourish(scene);
  }

  #arrive(scene) {
    this.scene = scene;
    this.seen = Math.max(this.seen, scene.lastSettled);
    keepAddress(this.path);
    this.#onChange(this);
  }
}
