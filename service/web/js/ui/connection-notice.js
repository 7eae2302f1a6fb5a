// The notice that stays at the top of the screen while the server is slow or out of reach.

import { connectionState, retryNow } from "../api/connection.js";
import { sentence } from "../common/text.js";
import { button } from "./buttons.js";
import { h, patch } from "./dom.js";

export function drawConnectionNotice() {
  const { error, isSlow } = connectionState();
  const text = error ? `${sentence(error.message)} Trying again…` : "Waiting for the server…";
  // An open dialog covers the page's notice, so it has a place for one of its own.
  for (const holder of document.querySelectorAll("#connection, dialog .connection")) {
    patch(
      holder,
      (error || isSlow) &&
        h("div.notice", null, h("span", null, text), error && button("Try now", retryNow)),
    );
  }
}
