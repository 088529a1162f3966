// Small charts. The drawing stretches to its box, and the labels are HTML, so they never do.

import { h, svg } from "./dom.js";
import { compact } from "./words.js";

/** About `count` round numbers from `low` to `high`, at least `least` apart. */
export function ticks([low, high], count, least = 0) {
  const rough = Math.max((high - low) / count, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/**
 * An axis is { range, ticks, format }. Each layer has a `colour` and one of `line` ([x, y] points),
 * `band` ([x, low, high]), `columns` ([left, right, y]), `dot` ([x, y]) or `mark` (x, maybe with a `label`).
 */
export function plot({ label, x, y, layers }) {
  const along = ({ range: [low, high] }, value) => (100 * (value - low)) / (high - low);
  const at = (across, up) => `${along(x, across).toFixed(2)},${(100 - along(y, up)).toFixed(2)}`;
  const shapes = {
    line: (points) => `M${points.map((point) => at(...point)).join("L")}`,
    dot: (point) => `M${at(...point)}h0`,
    band: (rows) =>
      `${shapes.line([...rows, ...rows.toReversed().map(([across, , high]) => [across, high])])}Z`,
    columns: (rows) =>
      rows
        .map(
          ([left, right, top]) =>
            `${shapes.line([
              [left, 0],
              [left, top],
              [right, top],
              [right, 0],
            ])}Z`,
        )
        .join(""),
    mark: (across) => `M${along(x, across)},0V100`,
  };
  const draw = (layer) => {
    const shape = Object.keys(shapes).find((name) => name in layer);
    return svg("path", { class: shape, d: shapes[shape](layer[shape]), "--colour": layer.colour });
  };
  const text = (kind, axis, value, words) =>
    h("span", { class: kind, "--at": `${along(axis, value)}%` }, words);
  const labels = (kind, axis) =>
    axis.ticks.map((value) => text(kind, axis, value, (axis.format ?? compact)(value)));
  const grid = y.ticks.map((value) => `M0,${100 - along(y, value)}H100`).join("");
  return h(
    "div",
    { class: "plot", role: "img", "aria-label": label },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("path", { class: "grid", d: grid }),
      layers.map(draw),
    ),
    labels("x", x),
    labels("y", y),
    layers.map((layer) => layer.label && text("label", x, layer.mark, layer.label)),
  );
}

/** Each row is { label, share, colour, value }. */
export const bars = (rows) =>
  h(
    "ul",
    { class: "bars" },
    rows.map(({ label, share, colour, value }) =>
      h(
        "li",
        {},
        h("span", {}, label),
        h("span", { class: "bar", "--share": `${share * 100}%`, "--colour": colour }),
        h("span", {}, value),
      ),
    ),
  );
