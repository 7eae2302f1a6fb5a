/* global SwaggerUIBundle */
// Starts Swagger UI, and carries the token, ids, move and replay of each answer into the next requests.

// Behind a proxy the server may be at a sub-path, which only the browser knows.
const serverUrl = new URL(".", location.href).href.replace(/\/$/, "");

const jsonBody = (operation) => operation.requestBody?.content["application/json"];

/** Give the example players names of their own, because an earlier reader may have taken these. */
function renamePlayers(spec) {
  for (const { value } of Object.values(jsonBody(spec.paths["/v1/players"].post).examples)) {
    value.name += `-${Math.random().toString(36).slice(2, 7)}`;
  }
}

function start(spec) {
  renamePlayers(spec);
  const ui = SwaggerUIBundle({
    spec: { ...spec, servers: [{ url: serverUrl }] },
    dom_id: "#reference",
    defaultModelsExpandDepth: 0, // open, the list of schemas slows every click
    deepLinking: true,
    tryItOutEnabled: true,
    validatorUrl: null,
    responseInterceptor(response) {
      if (response.ok && response.obj) carryOver(response.obj);
      return response;
    },
  });

  function carryOver(answer) {
    if (answer.token) ui.preauthorizeApiKey("token", answer.token);
    if (answer.standings) fillIds("/v1/ladders/{id}", answer.id);
    if (answer.format === "roost-replay") fillBody("/v1/replays/verify", answer);
    if (answer.legal) fillIds("/v1/games/{id}", answer.id);
    if (answer.default_move) fillBody("/v1/games/{id}/commands", answer.default_move);
  }

  function fillIds(prefix, id) {
    for (const path of Object.keys(spec.paths).filter((each) => each.startsWith(prefix))) {
      for (const method of Object.keys(spec.paths[path])) {
        ui.specActions.changeParam([path, method], "id", "path", id);
      }
    }
  }

  function fillBody(path, body) {
    const pathMethod = [path, "post"];
    ui.oas3Actions.setRequestBodyValue({ pathMethod, value: JSON.stringify(body, null, 2) });
    ui.oas3Actions.setRetainRequestBodyValueFlag({ pathMethod, value: true });
  }
}

fetch(`${serverUrl}/openapi.json`)
  .then((response) => response.json())
  .then(start)
  .catch(() => {
    document.getElementById("reference").textContent =
      "The API reference could not be loaded. Reload the page to try again.";
  });
