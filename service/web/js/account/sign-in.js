// Registering a name, and signing in with a token.

import { get, requestJson } from "../api/http.js";
import { currentPlayer, savedPlayers, switchPlayer } from "../storage/players.js";
import { actionHandler } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/fields.js";
import { capitalize } from "../ui/text.js";

const ADJECTIVES = [
  "Speckled",
  "Plucky",
  "Fluffy",
  "Golden",
  "Dapper",
  "Sleepy",
  "Nimble",
  "Rusty",
];
const BIRDS = ["Hen", "Bantam", "Pullet", "Chick", "Rooster", "Duck", "Goose", "Quail"];

const randomItem = (words) => words[Math.floor(Math.random() * words.length)];

const suggestName = () =>
  `${randomItem(ADJECTIVES)} ${randomItem(BIRDS)} ${Math.floor(Math.random() * 990) + 10}`;

/** A field for a name. If it is left empty, `register` uses the name in its placeholder. */
export const nameInput = (props) =>
  h("input", { maxlength: 32, placeholder: suggestName(), autocomplete: "nickname", ...props });

export async function register(input) {
  const name = input.value.trim() || input.placeholder;
  const known = savedPlayers().find((player) => player.name === name);
  try {
    switchPlayer(
      known ??
        (await requestJson("POST", "/v1/players", { body: JSON.stringify({ name }), token: null })),
    );
  } catch (error) {
    if (!input.value.trim()) input.placeholder = suggestName();
    input.focus();
    throw error;
  }
}

/** A form with one field. It shows its own error, because a toast would be behind the dialog. */
function shortForm(label, input, actionLabel, action) {
  const failure = h("p.failure", { role: "alert" });
  const onsubmit = actionHandler(() =>
    action().catch((error) => {
      failure.textContent = capitalize(error.message);
    }),
  );
  return h(
    "form.short",
    { onsubmit },
    field(label, input),
    h("button.button.primary", null, actionLabel),
    failure,
  );
}

export function nameForm(label, close) {
  const input = nameInput({ autofocus: !currentPlayer() });
  return shortForm(label, input, "That's me", () => register(input).then(() => close(true)));
}

/** Ask for a name if nobody is signed in. Resolves to whether someone is signed in afterwards. */
export const ensurePlayer = async () =>
  Boolean(
    currentPlayer() ?? (await dialog("Who is playing?", (close) => nameForm("Your name", close))),
  );

export function tokenForm(close) {
  const input = h("input", { autocomplete: "off", required: true, pattern: "\\s*[!-~]+\\s*" });
  return shortForm("A token from another device", input, "Use it", async () => {
    const token = input.value.trim();
    switchPlayer({ name: (await get("/v1/me", { token })).name, token });
    close(true);
  });
}
