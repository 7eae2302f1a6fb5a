// Registering a name, and signing in with a token.

import { get, requestJson } from "../api/http.js";
import { currentPlayer, savedPlayers, switchPlayer } from "../storage/players.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/fields.js";
import { submitHandler } from "../ui/forms.js";
import { navigate } from "../ui/links.js";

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
  h("input", {
    name: "name",
    maxlength: 32,
    placeholder: suggestName(),
    autocomplete: "nickname",
    ...props,
  });

/** Play as the player whose token this is, if the server knows them. */
export async function signIn(token) {
  switchPlayer({ name: (await get("/v1/me", { token })).name, token });
}

/** Sign in with a token that this browser has for `name`. Resolves to whether one worked. */
async function signInAsSaved(name) {
  for (const { token } of savedPlayers().filter((player) => player.name === name)) {
    try {
      await signIn(token);
      return true;
    } catch (error) {
      if (error.code !== "unauthorized") throw error;
    }
  }
  return false;
}

/**
 * Play under the name in `input`. If it is taken, the error's `remedy` is a button to sign in,
 * which then calls `onSignedIn`.
 */
export async function register(input, onSignedIn = navigate) {
  const typed = input.value.trim();
  const name = typed || input.placeholder;
  if (await signInAsSaved(name)) return;
  try {
    const body = JSON.stringify({ name });
    switchPlayer(await requestJson("POST", "/v1/players", { body, token: null }));
  } catch (error) {
    if (!typed) input.placeholder = suggestName();
    else if (error.code === "name_taken")
      error.remedy = button(
        "It is mine: sign in",
        async () => (await askForToken()) && onSignedIn(),
      );
    throw error;
  }
}

const askForToken = () =>
  dialog("Sign in", (close) => [
    h(
      "p",
      null,
      "Paste the token that you saved. Or copy it on your other device: press the player button ",
      "at the top right, then “Save your sign-in”.",
    ),
    tokenForm(close, { autofocus: true }),
  ]);

const shortForm = (label, input, actionLabel, action) =>
  h(
    "form.short",
    { onsubmit: submitHandler(action) },
    field(label, input),
    h("button.button.primary", null, actionLabel),
  );

export function nameForm(label, close) {
  const input = nameInput({ autofocus: !currentPlayer() });
  const done = () => close(true);
  return shortForm(label, input, "That's me", () => register(input, done).then(done));
}

/** Ask for a name if nobody is signed in. Resolves to whether someone is signed in afterwards. */
export const ensurePlayer = async () =>
  Boolean(
    currentPlayer() ?? (await dialog("Who is playing?", (close) => nameForm("Your name", close))),
  );

export function tokenForm(close, props) {
  const input = h("input", {
    autocomplete: "off",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    ...props,
  });
  return shortForm("A token from another device", input, "Use it", async () => {
    await signIn(input.value.trim());
    close(true);
  });
}
