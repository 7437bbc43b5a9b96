import type { Scenario, Stage } from "../model/scenario.ts";
import { within } from "../model/waiting.ts";
import { openEventStream } from "../sse/stream.ts";
import type { Call } from "../traffic/call.ts";
import { listenerWatch } from "../traffic/listener-watch.ts";
import { OCCUPANTS } from "../traffic/occupancy.ts";
import { hinted, type Request, unhinted, withHeaders } from "../traffic/request.ts";
import { ask, glance, habitsOf } from "../traffic/usual.ts";

export const LISTEN_LABEL = "an MCP subscription";
const USUAL_PATHS = ["/mcp", "/mcp/", "/api/mcp"];
const CLIENT = { name: "gskit", version: "1" };
const SESSION_VERSION = "2025-11-25";
const STATELESS_VERSION = "2026-07-28";
/** How MCP servers turn down a GET that has no session. */
const TELLING_STATUSES = [400, 405, 406, 421];
const TAIL_LENGTH = 4096;

function rpc(endpoint: Request, message: object): Request {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return {
    ...withHeaders(endpoint, headers),
    method: "POST",
    body: Buffer.from(JSON.stringify({ jsonrpc: "2.0", ...message })),
  };
}

/** The 2026 protocol: one POST whose answer is the stream, and which a result ends. */
async function listen(stage: Stage, endpoint: Request): Promise<Call> {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": STATELESS_VERSION,
    "io.modelcontextprotocol/clientInfo": CLIENT,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const notifications = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
  const request = rpc(endpoint, { id: 1, method: "subscriptions/listen", params: { _meta, notifications } });
  const headers = { "mcp-protocol-version": STATELESS_VERSION, "mcp-method": "subscriptions/listen" };
  let tail = "";
  let call: Call | undefined;
  call = await openEventStream(stage, { ...withHeaders(request, headers), label: LISTEN_LABEL }, (chunk) => {
    tail = (tail + chunk).slice(-TAIL_LENGTH);
    if (!/"result"\s*:\s*\{/.test(tail)) return;
    tail = "";
    call?.onGoodbye("the subscription is complete");
  });
  return call;
}

/** The 2025 protocol: a handshake that may give a session, and then a GET for the stream. */
async function openSession(stage: Stage, endpoint: Request): Promise<void> {
  const handshake = { ...endpoint, purpose: "mcp-handshake" };
  const params = { protocolVersion: SESSION_VERSION, capabilities: {}, clientInfo: CLIENT };
  let answer = "";
  const greeting = glance(stage, rpc(handshake, { id: 0, method: "initialize", params }));
  greeting.onBody = (chunk): void => {
    answer = (answer + chunk).slice(0, TAIL_LENGTH);
  };
  await within(5000, greeting.ended);
  greeting.close("abandoned");
  const version = /"protocolVersion"\s*:\s*"([\w.-]+)"/.exec(answer)?.[1];
  if (greeting.status !== 200 || !version || !answer.includes('"result"')) return;

  const id = greeting.headers["mcp-session-id"];
  const session = {
    "mcp-protocol-version": version,
    ...(typeof id === "string" && /^[!-~]+$/.test(id) && { "mcp-session-id": id }),
  };
  await ask(stage, rpc(withHeaders(handshake, session), { method: "notifications/initialized" }));
  await openEventStream(stage, { ...withHeaders(endpoint, session), label: "an MCP session's stream" });
}

/** JSON-RPC is valid JSON, which a catch-all route might store. So it is sent only where a GET points to MCP. */
async function findEndpoint(stage: Stage): Promise<Request | undefined> {
  const { settings } = stage;
  if (settings.hints.mcp) return hinted(settings, "mcp", { method: "GET", path: settings.hints.mcp.path });
  if (stage.endpoint.protocol === "grpc") return undefined;
  const { probeStatus } = await habitsOf(stage);
  for (const path of USUAL_PATHS) {
    const request = unhinted(settings, "mcp", { method: "GET", path });
    const { status = 0 } = await ask(
      stage,
      { ...withHeaders(request, { accept: "application/json" }), purpose: "mcp-search" },
      1000,
    );
    if (status !== probeStatus && TELLING_STATUSES.includes(status)) return request;
  }
  return undefined;
}

/** Opens the long stream of each protocol generation that the server speaks. */
export const openStreams: Scenario = {
  id: "mcp",
  opens: ["mcp"],
  shares: OCCUPANTS,
  async prepare(stage) {
    const watch = await listenerWatch(stage);
    let endpoint = await findEndpoint(stage);
    if (!endpoint) return undefined;
    const { status } = await listen(stage, endpoint);
    // Protection against DNS rebinding may allow localhost only with a port.
    if ((status === 421 || status === 403) && endpoint.headers.host === "localhost") {
      endpoint = withHeaders(endpoint, { host: `localhost:${stage.endpoint.port}` });
      await listen(stage, endpoint);
    }
    await openSession(stage, endpoint);
    return async () => watch.start();
  },
};
