// Rows of links, and lists that load page by page.

import { art, icon } from "./art.js";
import { button } from "./buttons.js";
import { h } from "./dom.js";
import { remote } from "./remote.js";
import { remembered } from "./visits.js";

const PAGE_SIZE = 12;
const MAX_ITEMS_A_REQUEST = 200;

export function listRow(key, href, drawing, title, detail, actionLabel, isUrgent) {
  return h(
    "li",
    { key },
    h(
      "a.list-link",
      { href, class: { urgent: isUrgent } },
      art(drawing),
      h("span", null, h("strong", null, title), h("small", null, detail)),
      h("b", null, actionLabel, icon("forward")),
    ),
  );
}

/**
 * A list that grows by a page at each press of its button. Like a `remote`, it has `refresh`,
 * `start` and `draw`. A refresh reads every row again, and Back returns to as many rows.
 */
export function pagedList(fetchPage, draw, redraw) {
  const wanted = remembered({ count: PAGE_SIZE });

  async function load() {
    const items = [];
    let cursor = null;
    let limit = wanted.count;
    do {
      limit = Math.min(limit, MAX_ITEMS_A_REQUEST);
      const [found, next] = await fetchPage({ limit, ...(cursor && { cursor }) });
      items.push(...found);
      cursor = next;
      // `fetchPage` may leave items out, so ask for more each time.
      limit *= 2;
    } while (cursor && items.length < wanted.count);
    return {
      items: items.slice(0, wanted.count),
      hasMore: Boolean(cursor) || items.length > wanted.count,
    };
  }

  const list = remote(load, redraw);
  const showMore = (shown) => {
    wanted.count = shown + PAGE_SIZE;
    return list.refresh();
  };
  return {
    ...list,
    isEmpty: () => list.value()?.items.length === 0,
    draw: () =>
      list.draw(({ items, hasMore }) => [
        draw(items),
        hasMore && button("Show more", () => showMore(items.length)),
      ]),
  };
}
