// Filing a dispute over one event of a game, during it or after, and reading the answers.

import { get, post } from "../api/http.js";
import { poll } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { currentPlayer } from "../storage/players.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { section } from "../ui/layout.js";
import { replayLink } from "../ui/links.js";
import { remote } from "../ui/remote.js";
import { toast } from "../ui/toast.js";
import { disputeDetails } from "./details.js";
import { askAndFile, momentsOf } from "./filing.js";
import { isNewRuling, noteRulingSeen } from "./new-rulings.js";

const EVENTS_AROUND = 6;
const POLL_MS = 10_000;

/**
 * `history()` gives the game's GameHistory. `players` are this browser's who may dispute, if not
 * just the current one. A replay gives `goTo`, which shows the table at a seq.
 */
export function disputePanel(
  { id, invite, signal, players = [currentPlayer()] },
  history,
  redraw,
  goTo,
) {
  const path = `${gamePath(id)}/disputes`;
  const sentAs = ({ token }) => (token === currentPlayer()?.token ? { invite } : { invite, token });
  const filedHere = [];
  const unfolded = new Set(); // the ids of those that are new to the user
  const listed = remote(async () => {
    const { disputes } = await get(path, sentAs(players[0]));
    for (const dispute of disputes.filter(isOwnNews)) unfolded.add(dispute.id);
    return disputes;
  }, drawAndWatch);

  const isOwnNews = (dispute) =>
    isNewRuling(dispute) && players.some(({ name }) => name === dispute.name);

  // A ruling stays new until its filer has had it on the screen.
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting) noteRulingSeen(target.getAttribute("data-new-ruling"));
  });
  signal.addEventListener("abort", () => watcher.disconnect());

  function drawAndWatch() {
    redraw();
    for (const ruled of document.querySelectorAll("[data-new-ruling]")) watcher.observe(ruled);
  }

  function all() {
    const known = listed.value() ?? [];
    return [...known, ...filedHere.filter((filed) => !known.some((it) => it.id === filed.id))];
  }

  /** Read the disputes, and from then on again while one awaits a ruling. */
  async function load() {
    await listed.start();
    const isAwaited = () => all().some(({ status }) => status === "open");
    poll(() => isAwaited() && listed.refresh(), POLL_MS, signal);
  }

  async function file(body, player) {
    const filed = await post(path, body, sentAs(player));
    filedHere.push(filed);
    unfolded.add(filed.id);
    redraw();
    toast("your dispute is filed");
  }

  function linkTo(seq, isOver) {
    if (!isOver) return h("small", null, "This moment can be replayed when the game has ended.");
    const link = (label, show) => {
      const onclick = (event) => {
        if (!goTo || event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        goTo(seq, show);
      };
      return h("a", { href: replayLink(id, { at: seq, show, invite }), onclick }, label);
    };
    return [link("Show this moment"), " · ", link("Luck or skill? See an estimate", "analysis")];
  }

  function item(dispute, isOver) {
    const { id: own, seq, status } = dispute;
    const moments = momentsOf(history(), seq - 1 - EVENTS_AROUND, seq + EVENTS_AROUND);
    const isRuled = unfolded.has(own) && status !== "open";
    return h(
      "details.dispute",
      { key: `${own} ${status}`, open: unfolded.has(own), "data-new-ruling": isRuled ? own : null },
      disputeDetails(dispute, moments, linkTo(seq, isOver)),
    );
  }

  const ask = (seq) => askAndFile(momentsOf(history(), 0, Infinity), seq, players, file);

  /**
   * `seq` is the event that is shown. With `isFolded` the panel is out of the way, unless it has a
   * dispute. It can hold a `note`, and an `extra` button.
   * @type {(seq: number, isOver: unknown, options?: Props) => HTMLElement}
   */
  function draw(seq, isOver, { isFolded, note, extra } = {}) {
    const content = [
      note,
      listed.draw(() => null),
      all().map((one) => item(one, isOver)),
      h(
        "div.row",
        null,
        button("Dispute this moment", () => ask(seq), { symbol: "flag" }),
        extra,
      ),
    ];
    return isFolded && !all().length
      ? h("details.fine-print", null, h("summary", null, "Something wrong?"), content)
      : section("Disputes", content);
  }

  return { load, draw };
}
