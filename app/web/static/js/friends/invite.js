// Makes a room, and offers its links: each to copy, and as a QR code.

import { goTo } from "../address.js";
import { post, postForBlob } from "../api.js";
import { byId, fill, h, seatColour, smallButton } from "../dom.js";
import { textInput } from "../fields.js";
import { report } from "../notice.js";
import { recall, remember } from "../storage.js";
import { oneAtATime } from "../timing.js";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const COPIED_MS = 1500;

const dialog = byId("invite-dialog");
let pictures = [];

/** The seats of a room that was made in this tab, with their tokens. The service never shows those again. */
export const seatsOf = (id) => JSON.parse(recall(`room-${id}`));

const pathOf = (id, { seat, token }) => (token ? `rooms/${id}/${seat}/${token}` : `rooms/${id}`);

/** A new shuffle for these players and rules. Its maker takes seat 1. */
export const makeRoom = oneAtATime(async ({ players, deck, rules } = {}) => {
  const { id, seats } = await post("rooms", { players, deck, rules });
  remember(`room-${id}`, JSON.stringify(seats));
  goTo(pathOf(id, seats[0]));
  openInvitations(id, 1);
});

/** The friends' seats come first. `ownSeat` is null for a watcher. */
export function openInvitations(id, ownSeat) {
  const seats = seatsOf(id);
  const invitations = [
    ...seats.filter(({ seat }) => seat !== ownSeat),
    { name: "Anyone who wants to watch" },
    ...seats.filter(({ seat }) => seat === ownSeat).map((own) => ({ ...own, name: `${own.name} (you)` })),
  ];
  for (const picture of pictures) URL.revokeObjectURL(picture);
  pictures = [];
  const items = invitations.map((each) => invitation(each, new URL(`#/${pathOf(id, each)}`, location).href));
  fill(byId("invitations"), items);
  byId("only-here").hidden = !LOOPBACK.test(location.hostname);
  byId("only-here-name").textContent = location.hostname;
  byId("only-here-port").textContent = location.port && `:${location.port}`;
  dialog.showModal();
  drawCodes(items).catch(report);
}

export const closeInvitations = () => dialog.close();

function invitation({ seat, name }, link) {
  const box = textInput({ readonly: true, value: link, "aria-label": `The link for ${name}` });
  box.addEventListener("focus", () => box.select());
  const button = smallButton("Copy link", () => copy(box, button), { "aria-live": "polite" });
  return h(
    "li",
    { "--colour": seat ? seatColour(seat) : "var(--muted)" },
    h("img", { alt: `The QR code for ${name}` }),
    h("div", {}, h("h3", {}, name), box, button),
  );
}

/** One after another, since there may be 64 seats. */
async function drawCodes(items) {
  for (const item of items) {
    if (!dialog.open || !item.isConnected) return;
    const code = await postForBlob("rooms/qr-code", { link: item.querySelector("input").value });
    pictures.push((item.querySelector("img").src = URL.createObjectURL(code)));
  }
}

async function copy(box, button) {
  box.select();
  // The clipboard is closed to a page that is served over plain HTTP, as it is on a home network.
  const viaClipboard = navigator.clipboard?.writeText(box.value).then(
    () => true,
    () => false,
  );
  const isCopied = (await viaClipboard) || document.execCommand("copy");
  button.textContent = isCopied ? "Copied" : "Copy the selected link";
  setTimeout(() => (button.textContent = "Copy link"), COPIED_MS);
}
