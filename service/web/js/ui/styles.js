// Stylesheets that index.html does not list.

import { h } from "./dom.js";

/** Add a stylesheet to the page. Resolves when it has loaded or failed to load. */
export const loadStyle = (href) =>
  new Promise((resolve) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
  });
