// Registering a name, and signing in with a token.

import { get, postWithKey, randomHex } from "../api/http.js";
import { isSameName } from "../common/text.js";
import { loadValue, saveValue } from "../storage/local.js";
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

export const WHO_SEES_A_NAME =
  "Players at your table see it. In a quick match or a public game everyone does, so a nickname is best.";

/** A field for a name. If it is left empty, `register` uses the name in its placeholder. */
export const nameInput = (props) =>
  h("input", {
    name: "name",
    maxlength: 32,
    placeholder: suggestName(),
    autocomplete: "nickname",
    ...props,
  });

let typedName = "";

/** The field for the user's own name. What a guest types there is offered again on other pages. */
export const ownNameInput = (props) =>
  nameInput({
    value: currentPlayer() ? "" : typedName,
    oninput: ({ target }) => {
      typedName = target.value;
    },
    ...props,
  });

addEventListener("playerchange", () => {
  typedName = "";
});

/** Play as the player whose token this is, if the server knows them. */
export async function signIn(token) {
  switchPlayer({ name: (await get("/v1/me", { token })).name, token });
}

/** Sign in with a token that this browser has for `name`. Resolves to whether one worked. */
async function signInAsSaved(name) {
  for (const { token } of savedPlayers().filter((player) => isSameName(player.name, name))) {
    try {
      await signIn(token);
      return true;
    } catch (error) {
      if (error.code !== "unauthorized") throw error;
    }
  }
  return false;
}

let acceptedCode; // so that several players on one device give the code only once

/** Register `name`. The key is saved first, so that a lost answer can be asked for again. */
async function signUp(name, code = acceptedCode) {
  const key = loadValue("sign-up-key") ?? randomHex();
  saveValue("sign-up-key", key);
  switchPlayer(
    await postWithKey("/v1/players", { name, code }, key, { token: null, undo: switchPlayer }),
  );
  acceptedCode = code;
}

/** Ask for the server's registration code, and register with it. Resolves to whether that worked. */
function askForCode(name) {
  const props = { name: "code", maxlength: 128, autocomplete: "off", required: true };
  const input = h("input", { ...props, autofocus: true });
  return new Promise((resolve, reject) => {
    const submit = (close) =>
      signUp(name, input.value).then(
        () => close(true),
        (error) => {
          if (error.field !== "name") throw error;
          // This error belongs beside the name, which is under the dialog.
          reject(error);
          close(false);
        },
      );
    dialog("This server has a code", (close) => [
      h("p", null, "Ask whoever runs it, such as your teacher or your club."),
      shortForm("Registration code", input, "Join", () => submit(close)),
    ]).then(resolve);
  });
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
    await signUp(name).catch(async (error) => {
      if (error.field !== "code" || !(await askForCode(name))) throw error;
    });
  } catch (error) {
    if (!typed && error.code === "name_taken") input.placeholder = suggestName();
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

export const shortForm = (label, input, actionLabel, action, hint) =>
  h(
    "form.short",
    { onsubmit: submitHandler(action) },
    field(label, input),
    h("button.button.primary", null, actionLabel),
    hint && h("small", null, hint),
  );

export function nameForm(label, close) {
  const input = ownNameInput({ autofocus: !currentPlayer() });
  const done = () => close(true);
  return shortForm(
    label,
    input,
    "That's me",
    () => register(input, done).then(done),
    WHO_SEES_A_NAME,
  );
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
    const token = input.value.trim();
    const { tokens } = await get("/v1/me/tokens", { token });
    if (tokens.some(({ current, scope }) => current && scope === "read"))
      throw new Error("that token is for reading only; to play, use a full one");
    await signIn(token);
    close(true);
  });
}
