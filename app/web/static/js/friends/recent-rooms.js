// The rooms that this browser has been in, so that a closed tab loses neither the way back nor the links.

import { goTo } from "../address.js";
import { byId, fill, h } from "../dom.js";
import { recall, remember } from "../storage.js";
import { subscribe } from "./subscription.js";

const MOST_KEPT = 20;
const MOST_OFFERED = 2;
const OFFERED_MS = 7 * 24 * 3600 * 1000;
const LASTING = { lasting: true };

/**
 * The latest first. Each has the room's `id`, the `path` and `token` that it was opened with, and a `label`.
 * Its maker's has the `seats` with all their tokens, and one that has ended has a `gameId`.
 */
const recentRooms = () => JSON.parse(recall("rooms", LASTING)) ?? [];
const store = (rooms) => remember("rooms", JSON.stringify(rooms.slice(0, MOST_KEPT)), LASTING);

export const roomPath = (id, { seat, token }) => (token ? `rooms/${id}/${seat}/${token}` : `rooms/${id}`);

export const seatsOf = (id) => recentRooms().find((room) => room.id === id && room.seats)?.seats;

export const roomOfGame = (gameId) => recentRooms().find((room) => room.gameId === gameId);

/** Adds to what is known of a room, and makes it the latest. */
export function keepRoom(room) {
  const known = recentRooms().find(({ path }) => path === room.path);
  const others = recentRooms().filter(({ path }) => path !== room.path);
  store([{ seats: seatsOf(room.id), ...known, ...room, at: Date.now() }, ...others]);
}

export const forgetRoom = (id) => store(recentRooms().filter((room) => room.id !== id));

/** The same tokens hold the same seats in a rematch. */
export function carryOver(id, rematchId) {
  const moved = (room) => ({ ...room, id: rematchId, path: room.path.replace(id, rematchId), gameId: null });
  store(recentRooms().map((room) => (room.id === id ? moved(room) : room)));
}

export function showRecentRooms() {
  const links = recentRooms()
    .filter(({ at }) => Date.now() - at < OFFERED_MS)
    .slice(0, MOST_OFFERED)
    .map(({ path, label }) => h("a", { href: `#/${path}` }, `Back to your room: ${label}`));
  fill(byId("recent-rooms"), links);
}

/** Somebody who is looking at the replay of a room's game is taken along to its rematch. */
export async function followRematch(gameId, signal) {
  const room = roomOfGame(gameId);
  if (!room) return;
  try {
    for await (const latest of subscribe(room.id, room.token, signal)) if (latest.rematch_id) goTo(room.path);
  } catch (error) {
    if (error.status !== 404) throw error;
    forgetRoom(room.id);
  }
}
