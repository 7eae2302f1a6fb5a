// Whom the names in a search mean.

import { getProfile } from "../api/games.js";
import { botCalled } from "../games/house-bots.js";

const isUnknown = (name) =>
  getProfile(name).then(
    () => false,
    (error) => error.code === "not_found",
  );

/** The name for the API. "Clever bot" is the house's, unless an older player has that name. */
async function apiName(name) {
  const bot = name && botCalled(name);
  return bot && (await isUnknown(name)) ? bot : name;
}

export async function withApiNames(filters) {
  const [player, opponent] = await Promise.all([filters.player, filters.opponent].map(apiName));
  return { ...filters, player, opponent };
}

/** Resolves to those of a search's names that no player has. */
export async function unknownNames({ player, opponent }) {
  const names = [player, opponent].filter(Boolean);
  const unknown = await Promise.all(names.map(isUnknown));
  return names.filter((_, index) => unknown[index]);
}
