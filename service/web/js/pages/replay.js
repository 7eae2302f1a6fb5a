// The replay of one of this server's games.

import { gamePath } from "../api/games.js";
import { request } from "../api/http.js";
import { readReplay } from "../audit/read-replay.js";
import { showReplay } from "../replay/viewer.js";
import { gameLink } from "../ui/links.js";

export async function replayPage(root, { id, query, signal }) {
  const invite = query.get("invite");
  let file;
  try {
    file = await (await request("GET", `${gamePath(id)}/replay`, { invite, signal })).blob();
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
