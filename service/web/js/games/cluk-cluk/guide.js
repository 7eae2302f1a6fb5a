// Cluk Cluk for a first game: its lessons, and each move in a player's words and pictures.

const onDay = (event) => (table) => table.view.event === event;
const fromRound = (round) => (table) => table.turn >= round;

/** @type {Lesson[]} */
export const LESSONS = [
  {
    name: "aim",
    when: fromRound(1),
    pictures: [["egg", "egg", "egg"], ["rosette"]],
    text: "The most eggs after 12 rounds win.",
  },
  {
    name: "feed",
    when: fromRound(1),
    pictures: [["double", "hen"], ["egg"]],
    text: "The chicken with the heaviest plate lays eggs.",
  },
  {
    name: "farmer",
    when: onDay("farmer"),
    pictures: [["egg", "egg"], ["farmer"]],
    text: "The farmer takes half the eggs of the largest chicken.",
  },
  {
    name: "weasel",
    when: onDay("weasel"),
    pictures: [["egg"], ["weasel"]],
    text: "The weasel takes an egg from everyone.",
  },
  {
    name: "storm",
    when: onDay("storm"),
    pictures: [["storm"], ["barn"]],
    text: "After a storm, the farmer stays at home.",
  },
  {
    name: "pass",
    move: "pass",
    pictures: [["hen"]],
    text: "You may play one card a round. This time, pass.",
  },
  {
    name: "take",
    move: "take",
    pictures: [["take"], ["regular"]],
    text: "Take moves feed to your plate. Tap the card that glows.",
  },
  {
    name: "shove",
    move: "shove",
    pictures: [["shove", "regular"], ["hen"]],
    text: "Shove moves feed to another plate. Tap the card that glows.",
  },
  {
    name: "hide",
    move: "hide",
    pictures: [["hen"], ["hide"]],
    text: "The farmer cannot find a chicken that hides. Tap the card that glows.",
  },
  {
    name: "hoard",
    move: "hoard",
    pictures: [["regular"], ["hoard"]],
    text: "Hoard saves your next feed for later. Tap the card that glows.",
  },
  {
    name: "eat",
    move: "eat",
    pictures: [["hoard"], ["regular"]],
    text: "Eat what you saved, to grow. Tap the feed that glows.",
  },
];

/** A feed card on a plate, such as "My double". */
export const feedLabel = ({ card, source }, { table, briefNames }) =>
  source === table.you ? `My ${card}` : `${briefNames[source]}'s ${card}`;

/** @type {GameParts["guide"]["choiceOf"]} */
export function choiceOf({ type, card, source, target }, scene) {
  const feed = feedLabel({ card, source }, scene).replace(/^My /, "your ");
  const label = {
    pass: "Pass",
    hoard: "Hoard next round",
    hide: "Hide now",
    eat: `Eat the ${card}`,
    take: `Take ${feed}`,
    shove: `Shove ${feed} to ${scene.briefNames[target]}`,
  }[type];
  const drawings = { pass: [], eat: [card] }[type] ?? [type, card].filter(Boolean);
  return { label, drawings };
}
