// Keeps the table in step with a room, and plays out each card as it lands.

import { shortNames } from "../names.js";
import { report } from "../notice.js";
import { hurry, relax } from "../play/motion.js";
import { flourish, playOut, seatPlayers, show } from "../play/table.js";
import { sleep } from "../timing.js";
import { isLater, momentsOf } from "./moments.js";

// A verdict stays for at least this long, however soon another player flips again.
const VERDICT_MS = 900;

export class Stage {
  #signal;
  #onShown;
  #shown;
  #isPlaying = false;
  #rest = null;
  #endRest = () => {};

  /** It works until `signal` is aborted, and calls `onShown` whenever the table has caught up with the room. */
  constructor(room, { signal, onShown }) {
    this.room = room;
    this.names = shortNames(room.players.map(({ name }) => name));
    this.#signal = signal;
    this.#onShown = onShown;
    this.#shown = momentsOf(room, this.names).at(-1);
    const dealt = this.#shown.scene.seats.map(
      ({ count, cards }) => count + (this.#shown.scene.settled ? 0 : cards.length),
    );
    seatPlayers({ names: this.names, dealt }, room.rules);
    show(this.#shown.scene);
    signal.addEventListener("abort", hurry);
  }

  /** A version that is no newer than the one at hand is passed over. */
  update(room) {
    if (room.version <= this.room.version || this.#signal.aborted) return;
    this.room = room;
    if (!this.#isPlaying) this.#catchUp().catch(report);
  }

  /** For a player who flips again without waiting for the cards to settle. */
  skipAhead() {
    hurry();
    this.#endRest();
  }

  async #catchUp() {
    this.#isPlaying = true;
    try {
      for (let next; (next = this.#next()); ) {
        await this.#rest;
        relax();
        await this.#play(this.#next() ?? next);
      }
    } finally {
      this.#isPlaying = false;
    }
    if (!this.#signal.aborted) this.#onShown(this);
  }

  #next() {
    return momentsOf(this.room, this.names).find((moment) => isLater(moment, this.#shown));
  }

  async #play(moment) {
    this.#signal.throwIfAborted();
    const before = this.#shown.scene;
    // Whole turns were missed, as by a phone that slept, or robots have finished the game.
    const hasJumped = moment.scene.number > before.number + (before.settled ? 1 : 0) || document.hidden;
    this.#shown = hasJumped ? momentsOf(this.room, this.names).at(-1) : moment;
    const { scene } = this.#shown;
    if (hasJumped) show(scene);
    else await playOut(before, scene, this.#signal);
    this.#rest = scene.settled
      ? Promise.race([sleep(VERDICT_MS), new Promise((resolve) => (this.#endRest = resolve))])
      : null;
    if (!this.#next()) this.#onShown(this);
    if (!scene.isHalfLaid && !document.hidden) await flourish(scene);
  }
}
