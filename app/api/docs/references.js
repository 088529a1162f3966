// A Swagger UI plugin that follows `$ref`. Its own way reads the whole document anew for each route that is
// opened, which freezes the tab for seconds. Our references all stay within the document, and none is circular.

const at = (document, path) => path.reduce((part, key) => part[key], document);

function resolved(part, document) {
  if (Array.isArray(part)) return part.map((item) => resolved(item, document));
  if (part === null || typeof part !== "object") return part;
  const { $ref, ...own } = part;
  const whole = $ref ? { ...at(document, $ref.split("/").slice(1)), ...own, $$ref: $ref } : own;
  return Object.fromEntries(Object.entries(whole).map(([key, value]) => [key, resolved(value, document)]));
}

export const references = (document) => () => ({
  fn: { resolveSubtree: async (_, path) => ({ errors: [], spec: resolved(at(document, path), document) }) },
});
