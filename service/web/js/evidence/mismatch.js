// What happens when the server's answer does not fit: the evidence is saved, and play stops.

import { SERVER_URL } from "../api/urls.js";
import { addToRecord, mismatchOf, recordOf, saveMismatch } from "../storage/records.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { downloadFile } from "../ui/download.js";
import { pinsOf } from "./pins.js";

const TITLE = "The server's answer does not fit";

const stopped = () => new Error("this browser has stopped playing at this table");

/** Throw if an earlier answer in this game did not fit. */
export function requireNoMismatch(id) {
  if (mismatchOf(id)) throw stopped();
}

/** Save what was sent and got, tell the player, and throw. */
export function stopOnMismatch(player, id, problem, sent, answer) {
  saveMismatch(id, { problem, url: SERVER_URL, keys: pinsOf(player), sent, answer });
  if (sent) addToRecord(id, { code: "mismatch", failed: sent });
  dialog(TITLE, () => explanation(id));
  throw stopped();
}

export const mismatchNotice = (id) =>
  mismatchOf(id) &&
  h("div.panel.mismatch", { role: "alert" }, h("strong", null, TITLE), explanation(id));

function explanation(id) {
  const mismatch = mismatchOf(id);
  const download = () =>
    downloadFile(`roost-${id}-mismatch.json`, JSON.stringify({ ...mismatch, record: recordOf(id) }));
  return [
    h("p", null, `The server is broken or is cheating: ${mismatch.problem}.`),
    h("p", null, "This browser sends nothing more to this table, and has saved the evidence."),
    h("div.row", null, button("Download the evidence", download, { symbol: "download" })),
  ];
}
