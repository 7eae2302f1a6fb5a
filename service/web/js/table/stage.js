// What live tables and replays have in common: the banner, the yard, the dock and the commentary.

import { art } from "../ui/art.js";
import { pageHeading } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { listed } from "../ui/words.js";
import { tellResult } from "./sentences.js";
import { waitingYard } from "./waiting.js";

const LINES_SHOWN = 80;

function headline({ table, names, controls, game, latest }) {
  const { result, awaiting, you } = table;
  if (result) {
    const hasWon = controls && result.winners.includes(you);
    return hasWon ? ["You win!", `${tellResult(result, names)}.`] : [tellResult(result, names)];
  }
  if (table.status === "waiting") return ["Waiting for players"];
  const prompt = game.story.prompt(table, names);
  if (controls && awaiting.includes(you)) return ["Your move!", prompt];
  if (!awaiting.length) return [latest ?? "The table plays on"];
  if (awaiting.length > 2) return ["Scramble!"];
  return [`${listed(awaiting.map((seat) => names[seat]))} to move`, prompt];
}

export function banner(scene, ...extras) {
  const { table, controls } = scene;
  const [title, detail] = headline(scene);
  const looks = { yours: controls && table.awaiting.includes(table.you), over: table.result };
  return h(
    "div.banner",
    { class: looks, "data-seq": table.seq, "data-step": table.step },
    table.result?.winners.length > 0 && art("rosette"),
    h(
      "p",
      { role: scene.isLive ? "status" : null },
      h("strong", null, title),
      detail && h("span", null, detail),
    ),
    extras,
  );
}

export function board(scene) {
  const { game, table, names, controls } = scene;
  if (!table.view) return waitingYard(scene);
  const isPlaying = controls && !table.result && !table.left.includes(table.you);
  const hasDock = table.you !== null && (isPlaying || !controls);
  return [
    game.yard(scene),
    hasDock &&
      h(
        "section.dock",
        { tabindex: -1, "aria-label": controls ? "Your cards" : `Cards of ${names[table.you]}` },
        game.dock(scene),
      ),
  ];
}

export function heading({ game, table }, mode, ...tools) {
  const line = [mode, table.turn > 0 && game.progress(table.turn)].filter(Boolean).join(" · ");
  return pageHeading(game.title, line, ...tools);
}

/** The first `told` of `lines`, newest first. With `pick`, each is a button. */
export function commentary(lines, told, pick) {
  const item = ({ seq, text, drawing, isHeading }) => {
    const content = [drawing ? art(drawing) : h("span.art"), h("span", null, text)];
    return h(
      "li",
      { key: seq, class: { major: isHeading } },
      pick
        ? h("button", { type: "button", tabindex: -1, onclick: () => pick(seq) }, content)
        : h("div", null, content),
    );
  };
  return h(
    "section.panel.commentary",
    null,
    h("h2", null, "Commentary"),
    // The past arrives in a new region, so that a screen reader announces only what follows.
    h(
      "div.scroll",
      { key: told > 0, role: pick ? "group" : "log", tabindex: 0, "aria-label": "Commentary" },
      h(
        "ol",
        null,
        lines
          .slice(Math.max(told - LINES_SHOWN, 0), told)
          .reverse()
          .map(item),
      ),
    ),
  );
}
