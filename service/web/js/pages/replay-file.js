// The replay of a file that the user opened.

import { readReplay } from "../audit/read-replay.js";
import { showReplay } from "../replay/viewer.js";
import { navigate } from "../ui/links.js";

// A file has no URL, so it is kept here for the page #/file.
let opened = null;

export async function openReplayFile(file) {
  if (!file) return;
  opened = { replay: await readReplay(file), file };
  navigate("#/file");
}

export async function replayFilePage(root, { query, signal }) {
  if (opened) await showReplay(root, { ...opened, hosted: null, query, signal });
  else location.replace("#/replays");
}
