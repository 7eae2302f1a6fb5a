// The rules of Cluk Cluk for a new player. Each entry is [drawings, heading, text].

export const rules = {
  aim: "Have the most eggs after twelve rounds. Each round turns up an event, feeds every plate and deals you an action card. Then everyone scrambles: play one card, or pass.",
  entries: [
    [
      ["slim", "regular", "double", "hormones"],
      "Feed makes you large",
      "These weigh 0, 1, 2 and 3. Your size is the weight of your plate, for this round only.",
    ],
    [
      ["egg", "egg", "egg"],
      "Large chickens lay",
      "The largest lays 3, or 2 on a tie. The second size lays 2 and the third 1, but the smallest lays none.",
    ],
    [["take"], "Take", "Move a feed card from another plate to yours."],
    [["shove"], "Shove", "Move a feed card from any plate, yours too, to another player's."],
    [
      ["hoard"],
      "Hoard",
      "Your next feed card goes into your secret stash. Eat it in any round after that.",
    ],
    [["hide"], "Hide", "The farmer cannot find you this round."],
    [
      ["farmer", "storm"],
      "The farmer",
      "He takes half the eggs of the largest chicken, unless he comes straight after a storm.",
    ],
    [
      ["weasel", "great_day"],
      "Weasel and great day",
      "Everyone loses an egg, or everyone gains one.",
    ],
  ],
  rulings: [
    "Any move cancels all passes, so everyone may answer it. The round ends when all have passed or cannot act.",
    "The event strikes before the laying. The farmer rounds up, and takes from each of the largest that are not hiding.",
    "Eating costs no action card. A stash is safe, and is worth nothing at the end.",
    "When the clock runs out, you pass. A tie shares the win.",
  ],
};
