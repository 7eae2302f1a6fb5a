// The replay of one of this server's games.

import { gamePath } from "../api/games.js";
import { getBlob } from "../api/http.js";
import { readReplay } from "../audit/read-replay.js";
import { showReplay } from "../replay/viewer.js";
import { gameLink } from "../ui/links.js";

export async function replayPage(root, { id, query, signal }) {
  const invite = query.get("invite");
  let file;
  try {
    file = await getBlob(`${gamePath(id)}/replay`, { invite });
  } catch (error) {
    if (error.code !== "not_finished") throw error;
    if (!signal.aborted) location.replace(gameLink(id, invite));
    return;
  }
  if (signal.aborted) return;
  await showReplay(root, {
    replay: await readReplay(file),
    file,
    hosted: { id, invite },
    query,
    signal,
  });
}
