// The app's addresses. They are fragments, so an invite in one is never sent as part of a URL.

function link(page, id, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  return `#/${page}/${encodeURIComponent(id)}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const gameLink = (id, invite) => link("game", id, { invite });
export const replayLink = (id, query = {}) => link("replay", id, query);
export const ladderLink = (id) => link("ladder", id, {});

/** Show the page at `fragment` afresh, even if it is the present one. */
export function go(fragment = location.hash) {
  if (fragment === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = fragment;
}

export function entitle(title) {
  document.title = title ? `${title} · Roost` : "Roost";
}
