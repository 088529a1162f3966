// Pictures that the service draws.

import { getBlob } from "../api.js";
import { fill, h, smallButton } from "../dom.js";
import { failure } from "./parts.js";

// Any smaller, and the lettering cannot be read.
const LEAST_READABLE_SCALE = 0.75;

/** `centre` is how far across, from 0 to 1, a picture that is wider than its frame is first looked at. */
export function picture(path, { alt, centre = 0, signal }) {
  const frame = h("div", { class: "fields" });

  /** It is fetched, so that the request can carry the API key. */
  async function load() {
    fill(frame, h("p", { class: "hint" }, "Drawing…"));
    const blob = await getBlob(path);
    if (signal.aborted) return;
    const image = h("img", { src: URL.createObjectURL(blob), alt });
    signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
    await image.decode();
    showZoomable(frame, image, centre);
  }

  const tryToLoad = () => load().catch((error) => fill(frame, failure(error, tryToLoad)));
  tryToLoad();
  return frame;
}

function showZoomable(frame, image, centre) {
  const sheet = h("div", { class: "picture", tabindex: 0, "--natural": `${image.naturalWidth}px` }, image);
  const button = smallButton("Enlarge", () => enlarge(!sheet.matches(".enlarged")));

  function enlarge(on) {
    sheet.classList.toggle("enlarged", on);
    button.textContent = on ? "Show it whole" : "Enlarge";
    sheet.scrollLeft = (sheet.scrollWidth - sheet.clientWidth) * centre;
  }

  fill(frame, sheet, h("div", { class: "buttons" }, button));
  enlarge(sheet.clientWidth < image.naturalWidth * LEAST_READABLE_SCALE);
}
