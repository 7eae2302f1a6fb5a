// Stylesheets that are loaded when they are first needed.

import { h } from "./dom.js";

const loading = new Map();

/**
 * Add a stylesheet. Resolves when it has loaded or failed to load; the next call then tries again.
 * Its place in the cascade is that of its `data-href` in index.html, or else the last.
 */
export function loadStyle(href) {
  const start = (resolve) => {
    const onerror = () => resolve(loading.delete(href));
    const link = h("link", {
      rel: "stylesheet",
      href,
      "data-href": href,
      onload: resolve,
      onerror,
    });
    const place = document.querySelector(`link[data-href="${href}"]`);
    if (place) place.replaceWith(link);
    else document.head.append(link);
  };
  if (!loading.has(href)) loading.set(href, new Promise(start));
  return loading.get(href);
}

/** Add some of the stylesheets in css/, by name. */
export const loadStyles = (names) =>
  Promise.all(names.map((name) => loadStyle(`static/css/${name}.css`)));
