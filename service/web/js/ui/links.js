// The app's links. They are URL fragments, so an invite in one is not sent to the server.

function link(page, id, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  return `#/${page}/${encodeURIComponent(id)}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const gameLink = (id, invite) => link("game", id, { invite });
export const replayLink = (id, query = {}) => link("replay", id, query);
export const ladderLink = (id) => link("ladder", id, {});
export const channelLink = (id) => link("channel", id, {});
export const playerLink = (name) => `#/player?${new URLSearchParams({ name })}`;

/** Show the page at `fragment`. If it is already shown, load it again. */
export function navigate(fragment = location.hash) {
  if (fragment === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = fragment;
}

export function setTitle(title) {
  document.title = title ? `${title} · Roost` : "Roost";
}
