framework: Echo
version: 5.4.7
protocols: [http, websocket, sse]
build: ..
fixes: [hardened.go, ../net-http/hardened.go]
recognise:
  - [
      '^body: \{"message":"Not Found"\}\\n$',
      "^header: content-type: application/json(; charset=UTF-8)?$",
      '^log: .*(http server started on|"http\(s\) server started")',
    ]
  - ['^log: .*https://echo\.labstack\.com']
variants:
  stock:
    command: [echo, stock]
    notes:
      websocket/close-frame: Server.Shutdown neither closes nor waits for hijacked connections, so they die with the process.
      signal/second: The signal stays caught during the drain, so a second one is ignored.
      http/slow-client: Server.Shutdown waits up to 5 s for a connection that has not sent a whole request head.
      sse/end: Server.Shutdown does not cancel a request's context, so a stream stays open until the timeout and is cut.
  hardened:
    command: [echo, hardened]
