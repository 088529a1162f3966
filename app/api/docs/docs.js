// Starts Swagger UI on the service's OpenAPI document.

import { bodies } from "./bodies.js";
import { references } from "./references.js";
import { prepareRequest, replies } from "./replies.js";

const KEYS = "warroom-docs-keys";

/** Keeps what was entered under Authorize until the tab is closed. Swagger UI would keep it for ever. */
const keptKeys = () => ({
  statePlugins: {
    auth: {
      wrapActions: {
        persistAuthorizationIfNeeded: (_, system) => () =>
          sessionStorage.setItem(KEYS, JSON.stringify(system.authSelectors.authorized())),
      },
    },
  },
});

const spec = await (await fetch("openapi.json")).json();
for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
  // That type is listed only for generated clients.
  delete operation.responses[200]?.content?.["application/octet-stream"];
}

const ui = SwaggerUIBundle({
  spec,
  dom_id: "#swagger-ui",
  deepLinking: true,
  plugins: [bodies, references(spec), replies, keptKeys],
  // Every part that is drawn slows each key press, so the list of schemas starts closed.
  defaultModelsExpandDepth: 0,
  requestInterceptor: prepareRequest,
  // Colouring a long text freezes the tab, and again at each key press.
  syntaxHighlight: { activated: false },
  // By default the page would send our address to an outside validator.
  validatorUrl: null,
});
ui.authActions.restoreAuthorization({ authorized: JSON.parse(sessionStorage.getItem(KEYS)) ?? {} });
