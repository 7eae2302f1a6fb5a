// How to enter a bot on a ladder.

import { SERVER_URL } from "../api/urls.js";
import { joinWords } from "../common/text.js";
import { h } from "../ui/dom.js";
import { section } from "../ui/layout.js";
import { copyBox } from "../ui/sharing.js";

const code = (text) => h("code", null, text);

/** The command that enters a bot or hands it in, and how to get that command. */
export function enteringCommand({ id, hosted, needs_code: needsCode }) {
  const how = hosted ? "submit my_bot.py" : "bot my_bot:play";
  const flags = `--name NAME${needsCode ? " --entry-code CODE" : ""}`;
  return [
    copyBox("Command", `roost ${how} ${flags} --url ${SERVER_URL} --ladder ${id}`),
    h(
      "small",
      null,
      "Put your own name for NAME. To install, with Python 3.11 or later, get Roost's source or wheel from the host and run ",
      code("pip install"),
      " with its path. Then ",
      code("roost starter python"),
      " writes a my_bot.py to start from.",
    ),
  ];
}

export function enteringPanel(ladder) {
  const { allowed, needs_code: needsCode, invitations } = ladder;
  return section(
    "Enter your bot",
    h(
      "p",
      null,
      "A bot is one Python function from a position to a move, or a program in any language. ",
      allowed && `This ladder is only for ${joinWords(allowed) || "house bots"}. `,
      needsCode &&
        `Ask the host for ${invitations ? "your invitation, which is your CODE" : "the entry code"}.`,
    ),
    enteringCommand(ladder),
    h("small", null, "Add --bot-version v2 to give a changed bot a row of its own."),
  );
}
