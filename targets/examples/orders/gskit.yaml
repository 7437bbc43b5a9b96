# gskit test --config targets/examples/orders/gskit.yaml
# Each key is the name of a flag.
compose: compose.yaml
service: app
ready: /ready
uses: /orders # a route that uses a dependency
shutdown-timeout: 3s
cleanup-log: [pool closed, audit flushed] # what a finished cleanup logs, in order
