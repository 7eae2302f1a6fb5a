// Rows of links, and lists that load page by page.

import { art, icon } from "./art.js";
import { button } from "./buttons.js";
import { h } from "./dom.js";

const PAGE_SIZE = 12;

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

/** A list that grows by a page at each press of its button. */
export function pagedList(fetchPage, draw, redraw) {
  let items = [];
  let next = null;
  let pages = 0;
  const load = async (cursor) => {
    const [found, nextCursor] = await fetchPage({ limit: PAGE_SIZE, ...(cursor && { cursor }) });
    items = cursor ? [...items, ...found] : found;
    next = nextCursor;
    pages = cursor ? pages + 1 : 1;
  };
  return {
    // Refresh only while one page is shown: new items would move the rows that are being read.
    refresh: async () => pages <= 1 && load(),
    draw: () => [draw(items), next && button("Show more", () => load(next).then(redraw))],
  };
}
