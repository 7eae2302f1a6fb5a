// A part of a page that comes from the server: loading, failed or loaded.

import { sentence } from "../common/text.js";
import { button } from "./buttons.js";
import { h } from "./dom.js";

/**
 * `refresh()` calls `load` and then `redraw`; it throws what `load` throws, so `poll` can repeat it.
 * `start()` does the same, but leaves a failure to `draw`. `draw(content)` gives `content(value)`
 * once there is a value. Before that it says "Loading…", or why that failed, with a button.
 */
export function remote(load, redraw) {
  let loaded = null;
  let failure = null;
  let asked = 0;

  async function refresh() {
    const number = ++asked;
    try {
      const value = await load();
      // Answers can overtake each other.
      if (number > (loaded?.number ?? 0)) loaded = { number, value };
    } catch (error) {
      failure = error;
      throw error;
    } finally {
      redraw();
    }
  }

  const start = () => refresh().catch(() => {});

  function draw(content) {
    if (loaded) return content(loaded.value);
    if (!failure) return h("p.loading", { role: "status" }, "Loading…");
    return h(
      "div.notice",
      { role: "alert" },
      h("span", null, `This could not be loaded. ${sentence(failure.message)}`),
      button("Try again", start),
    );
  }

  return { refresh, start, draw, value: () => loaded?.value };
}
