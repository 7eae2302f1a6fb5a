// The rules of Piou Piou for a new player. Each entry is [drawings, heading, text].

export const rules = {
  aim: "Be the first with three chicks. You hold four cards. On your turn do one thing, then draw back up to four.",
  entries: [
    [
      ["rooster", "hen", "nest"],
      "Lay an egg",
      "Play a rooster, a hen and a nest, and take an egg.",
    ],
    [
      ["hen", "hen", "egg"],
      "Hatch a chick",
      "Play two hens and cluck. One of your eggs becomes a chick.",
    ],
    [["fox"], "Send the fox", "It steals an egg from a player you choose. Chicks are safe."],
    [
      ["rooster", "rooster"],
      "Chase the fox off",
      "When the fox comes to you, two roosters save your egg.",
    ],
    [["nest"], "Swap a card", "Discard any one card, and draw another."],
  ],
  rulings: [
    "The fox's target is always asked, even without two roosters, so that nobody learns their hand.",
    "Discards lie face up, and are shuffled into a new pile when a card is needed and none is left.",
    "Players rank by chicks, then eggs. A game stops at its turn limit, usually 1,000.",
    "When the clock runs out you discard your oldest card; facing a fox, you defend if you can.",
  ],
};
