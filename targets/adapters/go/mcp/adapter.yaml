framework: MCP Go SDK
version: 1.9.1
protocols: [http, mcp]
build: ..
fixes: [hardened.go, ../net-http/hardened.go]
recognise:
  - [
      '^body: (Bad Request: GET requires an Mcp-Session-Id header|Accept must contain ''text/event-stream'' for GET requests)\\n$',
    ]
variants:
  stock:
    command: [mcp, stock]
    notes:
      http/slow-client: Server.Shutdown waits up to 5 s for a connection that has not sent a whole request head.
      mcp/end: The SDK's handler has no shutdown of its own, so its streams stay open until the timeout and are cut.
  hardened:
    command: [mcp, hardened]
