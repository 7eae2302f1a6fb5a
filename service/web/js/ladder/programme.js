// Which of a ladder's games its channel shows next.

import { listGames } from "../api/games.js";
import { get } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { requireKnownGame } from "../games/versions.js";
import { wasPlayed } from "../lobby/game-list.js";
import { replaySteps } from "../replay/replay-steps.js";

const NEWEST = 20;

/**
 * Returns a function that resolves to the next game's summary and steps, or to null if there is
 * none. That is the newest game not yet shown, or else the one that was shown longest ago.
 */
export function createProgramme(ladder) {
  let shown = [];
  return async () => {
    const { games } = await listGames({ ladder, status: "finished", limit: NEWEST });
    const choices = games.filter((game) => wasPlayed(game) && !game.voided);
    const [summary] = choices.sort((a, b) => shown.indexOf(a.id) - shown.indexOf(b.id));
    if (!summary) return null;
    // It counts as shown even if it cannot be read, so one damaged game cannot stop the channel.
    shown = [...shown.filter((id) => id !== summary.id), summary.id].slice(-NEWEST);
    const replay = await get(`${gamePath(summary.id)}/replay`);
    requireKnownGame(replay.events[0].data);
    return { summary, ...(await replaySteps(replay)) };
  };
}
