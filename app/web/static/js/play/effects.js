// The flourishes: the cry of war, and the winner's confetti.

import { byId, h } from "../dom.js";
import { isStill, move } from "./motion.js";
import { warName } from "./story.js";

async function flash(element, keyframes, timing) {
  if (isStill()) return;
  byId("effects").append(element);
  await move(element, keyframes, timing);
  element.remove();
}

/** Each tie after a tie shakes the table harder. */
export function cryWar(depth) {
  const crest = () => h("img", { src: "static/images/crest.svg", alt: "" });
  const words = `${warName(depth)}!`;
  const shake = [0, -1, 1, -0.7, 0.5, -0.2, 0].map((way) => ({
    translate: `${way * 4 * Math.min(depth, 4)}px`,
  }));
  move(byId("felt"), shake, { ms: 450, delay: 600, easing: "linear" });
  return flash(
    h("div", { class: "cry", "--letters": words.length }, crest(), words, crest()),
    [
      { opacity: 0, scale: 2.2, easing: "ease-in" },
      { opacity: 1, scale: 1, offset: 0.16 },
      { opacity: 1, scale: 1.04, offset: 0.8 },
      { opacity: 0, scale: 1.1 },
    ],
    { ms: 1200, delay: 400, easing: "linear" },
  );
}

export function celebrate(colour) {
  const fall = byId("felt").clientHeight + 80;
  const around = (reach) => (Math.random() - 0.5) * reach;
  for (let made = 0; made < 70; made++) {
    const spark = h("i", { class: "spark", "--colour": [colour, "#fbf4e2", "#e9c46f", "#d8283c"][made % 4] });
    spark.style.left = `${Math.random() * 100}%`;
    const landed = `translate(${around(240)}px, ${fall}px) rotate3d(1, 1, .5, ${around(2400)}deg)`;
    flash(
      spark,
      { transform: ["none", landed] },
      { ms: 2400 + around(1200), delay: Math.random() * 1300, easing: "ease-in", pace: 1 },
    );
  }
}
