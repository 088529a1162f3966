// The table as a guest first sees it. Nothing is stored until they flip, so a crawler leaves nothing behind.

import { shortNames } from "../names.js";
import { playerNames } from "../words.js";
import { sceneOf } from "./scene.js";
import { seatPlayers, show } from "./table.js";

export function showUndealt() {
  const record = { names: shortNames(playerNames({ players: 2 })), dealt: [26, 26], endsAt: () => false };
  seatPlayers(record);
  show(sceneOf(record));
}
