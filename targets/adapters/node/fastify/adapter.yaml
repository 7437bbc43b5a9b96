framework: Fastify
version: 5.12.10
protocols: [http, websocket, sse]
build: ..
fixes: [hardened.mjs]
recognise:
  - - '^process: (\S*/)?node '
    - '^body: \{"message":"Route GET:/gskit-\S+ not found"'
  - - '^process: (\S*/)?node '
    - "^header: keep-alive: timeout=72$"
variants:
  stock:
    command: [node, fastify/stock.mjs]
    notes:
      signal/second: A second signal only calls close() again.
      exit/deadline: close() has no timeout.
      http/download: Node's server.close() takes a response that has been ended, but not yet sent, for an idle connection and destroys it.
      http/keep-alive: A connection that was busy at close() stays open after its response, for the keepAliveTimeout of 72 s.
      http/slow-client: close() waits for a connection that has sent nothing, or half a request head.
      sse/end: close() waits for event streams, and nothing ends them.
  hardened:
    command: [node, fastify/hardened.mjs]
