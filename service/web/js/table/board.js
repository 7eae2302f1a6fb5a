// The board and the viewer's hand, for live tables and replays.

import { h } from "../ui/dom.js";
import { waitingBoard } from "./waiting.js";

export function tableBoard(scene) {
  const { game, table, names, controls } = scene;
  if (!table.view) return waitingBoard(scene);
  const isPlaying = controls && !table.result && !table.left.includes(table.you);
  const showsHand = table.you !== null && (isPlaying || !controls);
  return [
    game.drawBoard(scene),
    showsHand &&
      h(
        "section.hand-controls",
        { tabindex: -1, "aria-label": controls ? "Your cards" : `Cards of ${names[table.you]}` },
        game.drawHandControls(scene),
      ),
  ];
}
