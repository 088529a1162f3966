// A Swagger UI plugin that reads and shows replies: pictures as pictures, and only the start of a long text.

const SHOWN_CHARACTERS = 50_000;
const MAX_INDENTED_BYTES = 4_000_000;
const MAX_BYTES = 100_000_000;
const STREAM_SECONDS = 2;
const EXTENSIONS = {
  "application/json": "json",
  "application/problem+json": "json",
  "image/svg+xml": "svg",
  "text/csv": "csv",
};

// By request id. Swagger UI never gets a body, since it would parse and copy all of it at each key press.
const shown = new Map();

/** Swagger UI's `requestInterceptor`. */
export function prepareRequest(request) {
  const address = new URL(request.url, location);
  const format = address.searchParams.get("format") ?? address.pathname.split(".").pop();
  // Curl will not write binary data to a terminal, and it holds back a stream unless told not to.
  if (["png", "parquet"].includes(format)) request.curlOptions = ["-o", fileName(address, format)];
  if (address.pathname.endsWith("/events")) request.curlOptions = ["-N"];
  request.userFetch = fetchReply;
  return request;
}

function fileName(address, extension) {
  const last = address.pathname.split("/").pop();
  return last.endsWith(`.${extension}`) ? last : `${last}.${extension}`;
}

async function fetchReply(url, request) {
  const response = await fetch(url, request);
  const { status, statusText, headers } = response;
  const type = headers.get("content-type")?.split(";")[0];
  // FastAPI gives a 204 a type, by which Swagger UI would parse the body that is not there.
  if (status === 204) return new Response(null, { status, statusText, headers: [...headers].filter(([name]) => name !== "content-type") });
  if (!type || !response.body) return response;

  const { blob, isWhole } = await read(response.body, type);
  const address = new URL(url, location);
  const extension = EXTENSIONS[type] ?? address.pathname.match(/\.(\w+)$/)?.[1] ?? "txt";
  const name = headers.get("content-disposition")?.match(/filename="(.+)"/)?.[1] ?? fileName(address, extension);
  const reply = { route: `${request.method} ${address.pathname}`, name, size: blob.size, ...(await preview(blob)) };
  if (isWhole) reply.link = URL.createObjectURL(blob);
  else if (type === "text/event-stream") reply.note = `This page cannot stream, so it stopped listening after ${STREAM_SECONDS} seconds. The curl command above follows the events to their end.`;
  else reply.note = `This is over ${MAX_BYTES / 1e6} MB, too much for this page. The curl command above gets all of it.`;

  for (const [id, earlier] of shown) {
    if (earlier.route !== reply.route) continue;
    URL.revokeObjectURL(earlier.link);
    shown.delete(id);
  }
  shown.set(headers.get("x-request-id"), reply);
  return new Response(" ", { status, statusText, headers });
}

async function read(body, type) {
  const reader = body.getReader();
  const pieces = [];
  let [size, isWhole] = [0, true];
  const giveUp = () => {
    isWhole = false;
    reader.cancel();
  };
  const timer = type === "text/event-stream" && setTimeout(giveUp, STREAM_SECONDS * 1000);
  for (let piece; (piece = (await reader.read()).value); ) {
    pieces.push(piece);
    if ((size += piece.length) > MAX_BYTES) giveUp();
  }
  clearTimeout(timer);
  return { blob: new Blob(pieces, { type }), isWhole };
}

async function preview(blob) {
  if (blob.type.startsWith("image/")) return { isPicture: true };
  if (!/^text\/|json$/.test(blob.type)) return {};
  const isIndented = EXTENSIONS[blob.type] === "json" && blob.size <= MAX_INDENTED_BYTES;
  const text = isIndented
    ? JSON.stringify(JSON.parse(await blob.text()), null, 2)
    : await blob.slice(0, 4 * SHOWN_CHARACTERS + 4).text();
  const note = text.length > SHOWN_CHARACTERS ? "Only the start is shown. The download has all of it." : undefined;
  return { text: text.slice(0, SHOWN_CHARACTERS), note };
}

export const replies = ({ React: { createElement: make } }) => ({
  wrapComponents: {
    responseBody: (Body) => (props) => {
      const reply = shown.get(props.headers["x-request-id"]);
      if (!reply) return make(Body, props);
      const { name, size, link, text, note, isPicture } = reply;
      return make(
        "div",
        { className: "reply" },
        make("h5", null, "Response body"),
        isPicture && make("img", { src: link, alt: name }),
        text && make("pre", { className: "microlight", tabIndex: 0 }, text),
        note && make("p", null, note),
        link && make("p", null, make("a", { href: link, download: name }, `Download ${name}`), ` (${size.toLocaleString("en")} bytes)`),
      );
    },
  },
});
