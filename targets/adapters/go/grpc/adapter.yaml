framework: grpc-go
version: 1.86.0
protocols: [grpc]
build: ..
fixes: [hardened.go]
recognise:
  - [
      "^found: gRPC$",
      '^header: grpc-message: (unknown service |unknown method \S+ for service |malformed method name: )',
    ]
variants:
  stock:
    command: [grpc, stock]
    notes:
      signal/second: The signal stays caught during the drain, so a second one is ignored.
      http/slow-client: GracefulStop and Stop both wait for a connection that has not finished its handshake, which may take 120 s.
      grpc/drain: GracefulStop does not tell a streaming handler to end, so the stream runs until Stop cuts it with no status.
  hardened:
    command: [grpc, hardened]
