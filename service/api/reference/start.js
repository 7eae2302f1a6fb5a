/* global SwaggerUIBundle */
// Behind a proxy the server may be at a sub-path, which only the browser knows.
const serverUrl = new URL(".", location.href).href.replace(/\/$/, "");

fetch(`${serverUrl}/openapi.json`)
  .then((response) => response.json())
  .then((spec) =>
    SwaggerUIBundle({
      spec: { ...spec, servers: [{ url: serverUrl }] },
      dom_id: "#reference",
      deepLinking: true,
      validatorUrl: null,
    }),
  )
  .catch(() => {
    document.getElementById("reference").textContent =
      "The API reference could not be loaded. Reload the page to try again.";
  });
