// The server's address. Behind a proxy it may have a sub-path, such as https://example.org/roost.

/** With no slash at its end. This file is served at /static/js/api/ below it. */
export const SERVER_URL = new URL("../../..", import.meta.url).href.replace(/\/$/, "");

/** The address of one of the server's paths, such as "/v1/rules". */
export const urlOf = (path) => SERVER_URL + path;

export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

export const ladderPath = (id) => `/v1/ladders/${encodeURIComponent(id)}`;
