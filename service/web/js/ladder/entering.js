// How to enter a bot on a ladder.

import { SERVER_URL } from "../api/urls.js";
import { h } from "../ui/dom.js";
import { section } from "../ui/layout.js";
import { copyBox } from "../ui/sharing.js";
import { joinWords } from "../ui/text.js";

export function enteringPanel({ id, allowed, needs_code: needsCode }) {
  const code = needsCode ? " --entry-code CODE" : "";
  const name = allowed ? " --name NAME" : "";
  return section(
    "Enter your bot",
    h(
      "p",
      null,
      "A bot is one Python function from a position to a move, or a program in any language. ",
      allowed && `This ladder is only for ${joinWords(allowed) || "house bots"}. `,
      needsCode && "Ask the host for the entry code.",
    ),
    copyBox("Command", `roost bot my_bot:play${name}${code} --url ${SERVER_URL} --ladder ${id}`),
    h("small", null, "Add --bot-version v2 to give a changed bot a row of its own."),
  );
}
