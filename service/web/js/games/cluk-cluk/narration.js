// The commentary and speech bubbles of Cluk Cluk. They never name a hidden card.
// The sentences are the same as in domain/games/cluk_cluk/narration.py.

import { countOf, joinWords } from "../../common/text.js";

export const DAYS = {
  farmer: ["The farmer is coming", "The largest chicken he finds loses half its eggs."],
  weasel: ["A weasel is about", "Everyone loses an egg."],
  great_day: ["A great day", "Everyone gains an egg."],
  ordinary_day: ["An ordinary day", "Eat up: the largest chicken lays the most."],
  storm: ["A storm", "If the farmer is next, he stays at home."],
};

/** The banner's title while too many seats are awaited to name them. */
export const MANY_AWAITED = "Scramble!";

/** `action` follows the player's name in a sentence. `bubble` is what the player's hen says. */
export function describeMove(move, seat, names) {
  switch (move.type) {
    case "hoard":
      return { action: "will hoard the next feed card", drawing: "hoard", bubble: "Saving up!" };
    case "take": {
      const action = `takes the ${move.card} feed from ${names[move.source]}`;
      return { action, drawing: "take", bubble: "Mine!" };
    }
    case "shove": {
      const source = move.source === seat ? "their own plate" : names[move.source];
      const action = `shoves the ${move.card} feed from ${source} to ${names[move.target]}`;
      return { action, drawing: "shove", bubble: "Shove!" };
    }
    case "hide":
      return { action: "hides from the farmer", drawing: "hide", bubble: "Shh!" };
    case "eat": {
      const action = `eats the ${move.card} feed from their stash`;
      return { action, drawing: move.card, bubble: "Yum!" };
    }
    default:
      return { action: "passes" };
  }
}

/** A commentary line for one of the game's own events, or null to leave it out. */
export function describeEvent({ type, data }, names) {
  switch (type) {
    case "farmer_kept_away":
      return { text: "The storm keeps the farmer at home.", drawing: "storm" };
    case "round_began": {
      const text = `Round ${data.round}: ${DAYS[data.event][0].toLowerCase()}.`;
      return { text, drawing: data.event, isHeading: true };
    }
    case "struck":
      return describeStrike(data, names);
    case "laid": {
      const layers = data.eggs.flatMap((eggs, seat) =>
        eggs ? `${names[seat]} (size ${data.sizes[seat]}) lays ${countOf(eggs, "egg")}` : [],
      );
      const bubbles = data.eggs.map((eggs) => (eggs ? `I laid ${eggs}!` : "I laid none"));
      return { text: `${joinWords(layers)}.`, drawing: "egg", bubbles };
    }
    default:
      return null;
  }
}

/** A sentence for an event that the commentary leaves out but a player may dispute, or null. */
export function describeDeal({ type, data }) {
  if (type === "shuffled") return `The ${data.deck} deck is shuffled.`;
  if (type === "fed") return "Everyone is dealt a feed card.";
  return type === "dealt" ? "Everyone draws an action card." : null;
}

function describeStrike({ event, eggs }, names) {
  if (event === "great_day")
    return { text: "Everyone gains an egg.", drawing: event, isNews: true };
  if (event !== "farmer" && event !== "weasel") return null;
  if (event === "weasel" && eggs.every(Boolean)) {
    return { text: "The weasel takes an egg from everyone.", drawing: event, isNews: true };
  }
  const losses = eggs.flatMap((lost, seat) =>
    lost ? `${countOf(-lost, "egg")} from ${names[seat]}` : [],
  );
  return {
    text: `The ${event} takes ${joinWords(losses) || "nothing"}.`,
    drawing: event,
    isNews: true,
  };
}

/** The banner stays in view, so it repeats the event card for a player who is choosing. */
export const prompt = ({ view, awaiting, you }) => awaiting.includes(you) && DAYS[view.event]?.[0];
