// Starting games with house bots. They are private unless `isPublic`, and have no clock.

import { GAMES } from "../games/registry.js";
import { saveLessonsSeen } from "../storage/guides.js";
import { currentPlayer } from "../storage/players.js";
import { availableBot, clampSeats, preferredBot } from "./choices.js";
import { createTable } from "./create-table.js";

const GUIDED_BOT_DELAY_MS = 1000;

function againstBots(offered, bot, size, options) {
  const others = Array(size - 1).fill({ bot: availableBot(offered, bot) });
  const seats = [{ player: currentPlayer().name }, ...others];
  return createTable(offered.name, seats, { move_seconds: null, ...options }, 0);
}

/** Each of these takes a game from `serverGames`, and resolves to its new table. */
export const play = (offered, isPublic, size = GAMES.get(offered.name).defaultSeats) =>
  againstBots(offered, preferredBot(), size, { private: !isPublic });

export async function learn(offered) {
  const { guidedOptions } = GAMES.get(offered.name);
  const options = { ...guidedOptions, private: true, bot_delay_ms: GUIDED_BOT_DELAY_MS };
  const table = await againstBots(offered, "gentle", offered.min_seats, options);
  saveLessonsSeen(table.id, []);
  return table;
}

export function exhibit(offered, isPublic) {
  const { bots } = offered;
  const length = clampSeats(offered, bots.length);
  const seats = Array.from({ length }, (_, seat) => ({ bot: bots[seat % bots.length] }));
  return createTable(offered.name, seats, { private: !isPublic });
}
