// The screen that replaces a page that could not be shown.

import { ApiError, TooNewError } from "../api/errors.js";
import { sleep } from "../api/polling.js";
import { sentence } from "../common/text.js";
import { art } from "../ui/art.js";
import { button, linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { navigate, setTitle } from "../ui/links.js";

const RETRY_SECONDS = 3;

const NO_TABLE = "There is no such table. A private one needs its whole invite link.";
const NO_LADDER = "There is no such ladder. Check that the link is whole.";
const NOT_FOUND = new Map([
  ["game", NO_TABLE],
  ["replay", NO_TABLE],
  ["ladder", NO_LADDER],
  ["channel", NO_LADDER],
  ["player", "No player has that name now. Check its spelling."],
]);

/** Show the `error` of the page of this name. If it is temporary, load the page again after a short wait. */
export async function showError(root, error, page, signal) {
  const isNotFound = error.code === "not_found";
  if (!(error instanceof ApiError || error instanceof TooNewError)) console.error(error);
  setTitle(isNotFound ? "Not found" : "Trouble");
  root.replaceChildren(
    h(
      "section.panel.form.error-page",
      null,
      art(isNotFound ? "fox" : "storm"),
      h("h1", null, isNotFound ? "The fox got here first" : "Trouble in the yard"),
      h(
        "p",
        null,
        isNotFound
          ? (NOT_FOUND.get(page) ?? "There is nothing at this address.")
          : sentence(error.message),
      ),
      h(
        "div.row",
        null,
        linkButton("Back to the yard", "#/", { variant: "primary" }),
        !isNotFound && button("Try again", () => navigate()),
      ),
    ),
  );
  if (!error.isTemporary) return;
  await sleep(Math.max(error.retryAfter, RETRY_SECONDS) * 1000, signal);
  if (!signal.aborted) navigate();
}
