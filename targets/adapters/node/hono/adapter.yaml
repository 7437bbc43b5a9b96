framework: Hono
# The last major version that runs on Node 20.
version: 4.13.28
protocols: [http, websocket, sse]
build: ..
fixes: [hardened.mjs]
recognise:
  - - '^process: (\S*/)?node '
    - "^body: 404 Not Found$"
    - "^header: content-type: text/plain; ?charset=UTF-8$"
variants:
  stock:
    command: [node, hono/stock.mjs]
    notes:
      websocket/close-frame: server.close() waits for WebSockets, and nothing closes them.
      signal/second: A second signal only calls server.close() again.
      exit/deadline: server.close() has no timeout.
      http/download: server.close() takes a response that has been ended, but not yet sent, for an idle connection and destroys it.
      http/keep-alive: server.close() closes idle connections once, so one that was busy then stays open and is served again.
      http/slow-client: server.close() waits for a connection that has sent nothing, or half a request head.
      sse/end: server.close() waits for event streams, and nothing ends them.
  hardened:
    command: [node, hono/hardened.mjs]
