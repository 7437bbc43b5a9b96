framework: net/http
version: "1.26"
protocols: [http, websocket, sse, http2]
build: ..
fixes: [hardened.go]
recognise:
  - ['^body: 404 page not found\\n$', "^header: content-type: text/plain; charset=utf-8$"]
variants:
  stock:
    command: [net-http, stock]
    notes:
      websocket/close-frame: Server.Shutdown neither closes nor waits for hijacked connections, so they die with the process.
      signal/second: The signal stays caught during the drain, so a second one is ignored.
      exit/deadline: The documented example gives Server.Shutdown a context with no timeout, so it waits for ever.
      http/slow-client: Server.Shutdown waits up to 5 s for a connection that has not sent a whole request head.
      sse/end: Server.Shutdown does not cancel a request's context, and with no timeout it waits for a stream for ever.
  hardened:
    command: [net-http, hardened]
