// Cluk Cluk in sentences, which name no secret card, and in speech bubbles.

import { counted, listed } from "../../ui/words.js";

export const DAYS = {
  farmer: ["The farmer is coming", "The largest chicken he finds loses half its eggs."],
  weasel: ["A weasel is about", "Everyone loses an egg."],
  great_day: ["A great day", "Everyone gains an egg."],
  ordinary_day: ["An ordinary day", "Eat up: the largest chicken lays the most."],
  storm: ["A storm", "If the farmer is next, he stays at home."],
};

/** The rest of a sentence about the mover, a drawing for it, and what the mover's hen says. */
export function tellMove(move, seat, names) {
  switch (move.type) {
    case "hoard":
      return ["will hoard the next feed card", "hoard", "Saving up!"];
    case "take":
      return [`takes the ${move.card} feed from ${names[move.source]}`, "take", "Mine!"];
    case "shove": {
      const source = move.source === seat ? "their own plate" : names[move.source];
      return [
        `shoves the ${move.card} feed from ${source} to ${names[move.target]}`,
        "shove",
        "Shove!",
      ];
    }
    case "hide":
      return ["hides from the farmer", "hide", "Shh!"];
    case "eat":
      return [`eats the ${move.card} feed from their stash`, move.card, "Yum!"];
    default:
      return ["passes", null, null];
  }
}

export function tell({ type, data }, names) {
  switch (type) {
    case "farmer_kept_away":
      return { text: "The storm keeps the farmer at home.", drawing: "storm" };
    case "round_began": {
      const text = `Round ${data.round}: ${DAYS[data.event][0].toLowerCase()}.`;
      return { text, drawing: data.event, isHeading: true };
    }
    case "struck":
      return tellStrike(data, names);
    case "laid": {
      const layers = data.eggs.flatMap((eggs, seat) => (eggs ? `${names[seat]} lays ${eggs}` : []));
      const bubbles = data.eggs.map((eggs) => (eggs ? `I laid ${eggs}!` : "I laid none"));
      return { text: `${listed(layers)}.`, drawing: "egg", bubbles };
    }
    default:
      return null;
  }
}

function tellStrike({ event, eggs }, names) {
  if (event === "great_day")
    return { text: "Everyone gains an egg.", drawing: event, isNews: true };
  if (event !== "farmer" && event !== "weasel") return null;
  if (event === "weasel" && eggs.every(Boolean)) {
    return { text: "The weasel takes an egg from everyone.", drawing: event, isNews: true };
  }
  const losses = eggs.flatMap((lost, seat) =>
    lost ? `${counted(-lost, "egg")} from ${names[seat]}` : [],
  );
  return {
    text: `The ${event} takes ${listed(losses) || "nothing"}.`,
    drawing: event,
    isNews: true,
  };
}

export const prompt = () => null;
