// All movement on the table, so that it can be sped up, cut short, or left out for those who ask.

import { sleep } from "../timing.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const running = new Set();
let speed = 1;
let hurried = false;

export const isStill = () => hurried || stillness.matches;

export function setSpeed(factor) {
  speed = factor;
}

/** Finish what is moving, and move nothing more until `relax`. */
export function hurry() {
  hurried = true;
  for (const animation of running) animation.finish();
}

export function relax() {
  hurried = false;
}

/** Times are in milliseconds at the steady speed. The element's own style must be the last keyframe's. */
export async function move(
  element,
  keyframes,
  { ms, delay = 0, easing = "cubic-bezier(.3, .1, .2, 1)", pace = speed },
) {
  if (isStill()) return;
  const animation = element.animate(keyframes, {
    duration: ms / pace,
    delay: delay / pace,
    easing,
    fill: "backwards",
  });
  running.add(animation);
  await animation.finished.catch(() => {});
  running.delete(animation);
}

export const beat = (ms) => move(document.body, [], { ms });

/** Time to look at the cards, which reduced motion does not take away. */
export const linger = (ms) => sleep((stillness.matches ? ms + 800 : ms) / speed);
