// Builds elements. A string child is always text, never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** `attributes` may also hold listeners (`onclick`) and custom properties (`--colour`). */
export const h = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** As `fill`, but an element that stays is not touched, so it keeps its scrolling and the focus. */
export function refill(element, ...children) {
  const wanted = present(children);
  for (const child of [...element.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, at) => {
    if (element.children[at] !== child) element.insertBefore(child, element.children[at] ?? null);
  });
}

export const smallButton = (label, onclick, attributes = {}) =>
  h("button", { type: "button", class: "small", onclick, ...attributes }, label);

const COLOURS = ["#ffd166", "#7cd0ff", "#ff9a8b", "#b9f18c", "#d7b0ff", "#ffb064", "#7ff0dd", "#ffb3dc"];
export const NEUTRAL = "#aec2b5";

export const seatColour = (seat) => COLOURS[seat - 1] ?? `hsl(${(seat * 137.5) % 360} 75% 76%)`;
