framework: nginx
version: 1.22.1
protocols: [http]
fixes: [Dockerfile, hardened.conf]
recognise:
  - - "^process: nginx: master process"
    - "^header: server: nginx"
variants:
  stock:
    command: [./start, stock.conf]
    notes:
      signal/second: nginx ignores a second SIGQUIT. SIGTERM or SIGINT ends the drain.
      http/slow-client: worker_shutdown_timeout does not close a connection that has sent half a request head.
  hardened:
    command: [./start, hardened.conf]
    notes:
      signal/second: nginx ignores a second SIGQUIT. SIGTERM or SIGINT ends the drain.
      http/slow-client: nginx waits for a silent or half-sent request until its timeout, even while it drains.
