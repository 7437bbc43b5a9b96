framework: FastAPI
version: 0.170.9
protocols: [http, websocket, sse]
build: ..
fixes: [hardened.py]
recognise:
  - ["^header: server: uvicorn$", '^body: \{"detail":"Not Found"\}$']
variants:
  stock:
    command: [python3, stock.py]
    notes:
      signal/second: uvicorn forces an exit on SIGINT during a drain, but ignores a second SIGTERM.
      sse/end: uvicorn does not tell the application that a drain has begun, so a stream runs until the timeout cancels it.
  hardened:
    command: [python3, hardened.py]
