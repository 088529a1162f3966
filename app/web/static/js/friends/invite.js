// Offers a room's links: each to copy, and as a QR code.

import { goTo } from "../address.js";
import { postForBlob } from "../api.js";
import { byId, fill, h, seatColour, smallButton } from "../dom.js";
import { textInput } from "../fields.js";
import { report } from "../notice.js";
import { recall, remember } from "../storage.js";
import { keepRoom, roomPath, seatsOf } from "./recent-rooms.js";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const TYPING_MS = 300;
const COPIED_MS = 1500;

const dialog = byId("invite-dialog");
const address = byId("network-address");
let invitations = [];
let pictures = [];

/** Seats the maker of a new room at seat 1, and keeps the tokens, which the service never shows again. */
export function openRoom({ id, seats }) {
  const path = roomPath(id, seats[0]);
  keepRoom({ id, path, seats, label: seats[0].name });
  goTo(path);
  openInvitations(id, 1);
}

/** The friends' seats come first. `ownSeat` is null for a watcher. */
export function openInvitations(id, ownSeat) {
  const seats = seatsOf(id);
  invitations = [
    ...seats.filter(({ seat }) => seat !== ownSeat),
    { name: "Anyone who wants to watch" },
    ...seats.filter(({ seat }) => seat === ownSeat).map((own) => ({ ...own, name: `${own.name} (you)` })),
  ].map((each) => ({ ...each, path: roomPath(id, each) }));
  byId("only-here").hidden = !LOOPBACK.test(location.hostname);
  byId("only-here-name").textContent = location.hostname;
  address.value = recall("address", { lasting: true }) ?? "";
  dialog.showModal();
  showLinks();
}

/** The page as other devices reach it. The maker stays on this machine's own address, with full rights. */
function pageForOthers() {
  const page = new URL(location);
  const [, host, port] =
    address.value.trim().match(/^(?:https?:\/\/)?([\w.-]+|\[[\da-f:]+\])(?::(\d+))?\/?$/i) ?? [];
  if (host) Object.assign(page, { hostname: host, port: port ?? page.port });
  byId("network-address-error").textContent = address.value.trim() && !host ? "That is no address." : "";
  return page;
}

function showLinks() {
  for (const picture of pictures) URL.revokeObjectURL(picture);
  pictures = [];
  const page = pageForOthers();
  const items = invitations.map((each) => invitation(each, new URL(`#/${each.path}`, page).href));
  fill(byId("invitations"), items);
  drawCodes(items).catch(report);
}

let typing = null;
address.addEventListener("input", () => {
  remember("address", address.value, { lasting: true });
  clearTimeout(typing);
  typing = setTimeout(showLinks, TYPING_MS);
});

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
