framework: node:http
version: "20"
protocols: [http, websocket, sse, http2, grpc, mcp]
build: ..
# Its regions use only node:http and ws.
fixes: [../express/hardened.mjs]
recognise:
  - - '^process: (\S*/)?node '
variants:
  stock:
    command: [node, http/stock.mjs]
    protocols: [http, websocket, sse]
    notes:
      websocket/close-frame: server.close() waits for WebSockets, and nothing closes them.
      signal/second: A second signal only calls server.close() again.
      exit/deadline: server.close() has no timeout.
      http/download: server.close() takes a response that has been ended, but not yet sent, for an idle connection and destroys it.
      http/keep-alive: server.close() closes idle connections once, so one that was busy then stays open and is served again.
      http/slow-client: server.close() waits for a connection that has sent nothing, or half a request head.
      sse/end: server.close() waits for event streams, and nothing ends them.
  hardened:
    # The reference server, which `npm run build` puts here.
    command: [node, http/bundle/server.mjs]
