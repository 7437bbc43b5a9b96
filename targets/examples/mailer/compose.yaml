# `npm ci` makes the bundle that the worker's image holds. FAULT switches in a mistake from faults.ts.
services:
  worker:
    build:
      context: .
      args:
        BASE: ${NODE_BASE:-node:20-slim}
    environment:
      REDIS_URL: redis://redis:6379
      FAULT: ${FAULT:-}
    stop_grace_period: 5s
    depends_on:
      redis:
        condition: service_healthy

  redis:
    build:
      context: redis
      args:
        BASE: ${DEBIAN_BASE:-debian:bookworm-slim}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 1s
      retries: 30
