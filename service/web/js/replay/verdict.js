// The part of the audit badge that says what is proved for each seat, with remarks on the game.

import { shownName, shownText } from "../api/aliases.js";
import { replaceControls, sentence } from "../common/text.js";
import { botName } from "../games/house-bots.js";
import { h } from "../ui/dom.js";

const plain = (text) => replaceControls(shownText(text));

export function verdictDetails({ seats, remarks }) {
  const claims = (label, texts) =>
    texts.length > 0 && [
      h("dt", null, label),
      texts.map((text) => h("dd", null, sentence(plain(text)))),
    ];
  return [
    seats.map(({ seat, name, kind, proved, unproved }) => [
      h("h3", null, h("bdi", null, kind === "bot" ? botName(name) : shownName(name))),
      h(
        "dl",
        { "data-seat": seat },
        claims("Proved", proved),
        claims("The server's word", unproved),
      ),
    ]),
    remarks.length > 0 && [
      h("h3", null, "Remarks"),
      h(
        "ul.remarks",
        null,
        remarks.map(({ seq, detail }) => h("li", null, `Event ${seq}: ${plain(detail)}.`)),
      ),
    ],
  ];
}
