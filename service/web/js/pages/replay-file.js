// The replay of a file that the user opened.

import { watchAliases } from "../api/aliases.js";
import { readReplayFiles } from "../audit/read-replay.js";
import { showReplay } from "../replay/viewer.js";
import { navigate } from "../ui/links.js";

const PATIENCE_MS = 5000;

// A file has no URL, so it is kept here for the page #/file.
let opened = null;

/** `files` are a replay and perhaps its evidence file. */
export async function openReplayFile(files) {
  if (!files.length) return;
  opened = await readReplayFiles(files);
  navigate("#/file");
}

export default async function replayFilePage(root, { query, signal }) {
  // The names are in the user's own file, so it opens without the server too.
  await watchAliases(signal, AbortSignal.timeout(PATIENCE_MS)).catch(() => {});
  if (opened) await showReplay(root, { ...opened, hosted: null, query, signal });
  else location.replace("#/replays");
}
