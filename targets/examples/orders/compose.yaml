# `npm ci` makes the bundle that the app's image holds. FAULT switches in a mistake from faults.ts.
x-node: &node
  context: .
  args:
    BASE: ${NODE_BASE:-node:20-slim}

x-database: &database
  PGHOST: db
  PGUSER: postgres
  PGPASSWORD: ${DB_PASSWORD:-open-sesame}

services:
  app:
    build: *node
    environment:
      <<: *database
      FAULT: ${FAULT:-}
    ports:
      - 127.0.0.1:${ORDERS_PORT:-3000}:3000
    stop_grace_period: 5s
    depends_on:
      db:
        condition: service_healthy
      migrate:
        condition: service_completed_successfully

  migrate:
    build: *node
    command: [node, migrate.mjs]
    environment: *database
    depends_on:
      db:
        condition: service_healthy

  db:
    build:
      context: db
      args:
        BASE: ${DEBIAN_BASE:-debian:bookworm-slim}
    environment:
      POSTGRES_PASSWORD: ${DB_PASSWORD:-open-sesame}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 1s
      retries: 30

volumes:
  data:
