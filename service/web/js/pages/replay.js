// The replay of one of this server's games.

import { gamePath } from "../api/games.js";
import { send } from "../api/http.js";
import { readReplay } from "../audit/reading.js";
import { showReplay } from "../replay/viewer.js";
import { gameLink } from "../ui/links.js";

export async function replayPage(root, { id, query, signal }) {
  const invite = query.get("invite");
  let file;
  try {
    file = await (await send("GET", `${gamePath(id)}/replay`, { invite, signal })).blob();
  } catch (error) {
    if (error.code !== "not_finished") throw error;
    location.replace(gameLink(id, invite));
    return;
  }
  await showReplay(root, {
    replay: await readReplay(file),
    file,
    hosted: { id, invite },
    query,
    signal,
  });
}
