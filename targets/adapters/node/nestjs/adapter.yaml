framework: NestJS
version: 12.8.0
protocols: [http, websocket, sse]
build: ..
fixes: [hardened.mjs]
recognise:
  - - '^process: (\S*/)?node '
    - '^body: \{.*"message":"Cannot GET /gskit-'
    - '^body: \{.*"statusCode":404'
  - - '^process: (\S*/)?node '
    - '^log: .*\[Nest\] \d+'
    - '^log: .*\[(NestFactory|NestApplication)\]'
variants:
  stock:
    command: [node, nestjs/stock.mjs]
    notes:
      websocket/close-frame: WsAdapter terminates its clients unless its gracefulShutdown option is set.
      signal/second: Nest ignores signals while it shuts down.
      exit/deadline: The shutdown hooks have no timeout.
      http/download: Node's server.close() takes a response that has been ended, but not yet sent, for an idle connection and destroys it.
      http/slow-client: Nest closes connections that have sent nothing, but waits for half a request head.
      sse/end: Nest waits for @Sse() streams, and does not complete them.
  hardened:
    command: [node, nestjs/hardened.mjs]
