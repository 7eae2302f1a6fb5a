// The replay of one of this server's games.

import { watchAliases } from "../api/aliases.js";
import { get, getBlob } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { readReplay } from "../audit/read-replay.js";
import { showReplay } from "../replay/viewer.js";
import { gameLink } from "../ui/links.js";

export default async function replayPage(root, { id, query, signal }) {
  await watchAliases(signal);
  const invite = query.get("invite");
  let file;
  try {
    file = await getBlob(`${gamePath(id)}/replay`, { invite });
  } catch (error) {
    if (error.code !== "not_finished") throw error;
    if (!signal.aborted) location.replace(gameLink(id, invite));
    return;
  }
  const replay = await readReplay(file);
  // What the file does not hold: a private table's invite, and whether a ladder's game counts.
  const { options, ladder } = replay.events[0].data;
  const table = (options.private && !invite) || ladder ? await get(gamePath(id), { invite }) : {};
  if (signal.aborted) return;
  await showReplay(root, {
    replay,
    file,
    hosted: { id, invite: table.invite ?? invite, isVoided: table.voided },
    query,
    signal,
  });
}
