framework: Gin
version: 1.12.0
protocols: [http, websocket, sse]
build: ..
fixes: [../net-http/hardened.go]
recognise:
  - ["^body: 404 page not found$", "^header: content-type: text/plain$"]
  - ['^log: \[GIN(-debug)?\] ']
variants:
  stock:
    command: [gin, stock]
    notes:
      websocket/close-frame: Server.Shutdown neither closes nor waits for hijacked connections, so they die with the process.
      signal/second: The signal stays caught during the drain, so a second one is ignored.
      http/slow-client: Server.Shutdown waits up to 5 s for a connection that has not sent a whole request head.
      sse/end: Server.Shutdown does not cancel a request's context, so a stream stays open until the timeout and is cut.
  hardened:
    command: [gin, hardened]
