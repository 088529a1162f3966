// Where things go: the grid of seats with the largest cards, and each card's place in its lane.
// Lengths without a unit are in card widths.

const LANE = { width: 1.08, widest: 1.75, height: 1.56 };
const PLAQUE_PX = 34;
const SMALLEST_CARD_PX = 58;
const LARGEST_CARD_PX = 460;

// The pile is beside the lane (wide, for two who face each other), above it (tall), or small (flat).
const SHAPES = {
  wide: {
    pile: 0.62,
    favour: 1.18,
    fit: (width, height) => Math.min(width / 2.05, (width - 110) / 1.2, height / LANE.height),
  },
  tall: {
    pile: 0.56,
    favour: 1.15,
    fit: (width, height) => Math.min(width / LANE.width, (height - PLAQUE_PX) / 2.5),
  },
  flat: {
    pile: 0.22,
    favour: 1,
    fit: (width, height) => Math.min(width / LANE.width, height / 1.92, (height - PLAQUE_PX) / LANE.height),
  },
};

function bestGrid(seats, width, height) {
  let best = { score: -Infinity };
  for (let rows = 1; rows <= seats; rows++) {
    const columns = Math.ceil(seats / rows);
    if (Math.ceil(seats / columns) < rows) continue;
    const [seatWidth, seatHeight] = [Math.floor(width / columns), Math.floor(height / rows)];
    for (const [shape, { fit, favour }] of Object.entries(SHAPES)) {
      if (shape === "wide" && (seats > 2 || rows > 1)) continue;
      const card = Math.min(fit(seatWidth, seatHeight), LARGEST_CARD_PX);
      const score = card * (card < SMALLEST_CARD_PX ? 1 : favour) * (rows === 1 ? 1.15 : 1);
      if (score > best.score) best = { score, shape, card, seatWidth, seatHeight };
    }
  }
  return best;
}

/** In pixels. A crowd that would make the cards too small gets a taller table, and `height` says how tall. */
export function arrange(seats, width, height) {
  let grid = bestGrid(seats, width, height);
  for (let tries = 0; grid.card < SMALLEST_CARD_PX && tries < 100; tries++)
    grid = bestGrid(seats, width, (height += 40));
  const { shape, card, seatWidth, seatHeight } = grid;
  const home = shape === "wide" ? Math.max(104, card * 0.8) : 0;
  const lane = Math.min(seatWidth - home, card * (shape === "wide" ? 1.4 : LANE.widest));
  return {
    ...grid,
    height,
    lane,
    home: Math.min(seatWidth - lane, home * 1.3),
    pile: card * SHAPES[shape].pile,
    seatHeight: Math.min(seatHeight, card * 2.6 + PLAQUE_PX),
  };
}

const FAN_SCALE = 0.52;
// The cards at the two ends of a fan must not cover each other's numbers.
const LEAST_REACH = 0.21;

/** A lone card fills the lane. In a war the card that counts steps forward, and the others fan out behind it. */
export function poses({ count, inFront, laneWidth }) {
  if (count === 1) return [{ x: 0, y: 0, angle: 0, scale: 1 }];
  const fanned = inFront ? count - 1 : count;
  const reach = Math.max(LEAST_REACH, Math.min(laneWidth * 0.4 - 0.25, 0.4, (fanned - 1) * 0.13));
  const tilt = Math.min(reach * 62, 30);
  const fan = Array.from({ length: fanned }, (_, at) => {
    const side = fanned > 1 ? (2 * at) / (fanned - 1) - 1 : 0;
    return { x: side * reach, y: -0.39 + side * side * reach * 0.3, angle: side * tilt, scale: FAN_SCALE };
  });
  return inFront ? [...fan, { x: 0, y: 0.19, angle: 0, scale: 0.78 }] : fan;
}

export const transformOf = ({ x, y, angle, scale }) =>
  `translate(${x * 100}%, ${(y * 100) / 1.4}%) rotate(${angle}deg) scale(${scale})`;
