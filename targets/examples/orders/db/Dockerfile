ARG BASE=debian:bookworm-slim
FROM ${BASE}
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/data
# A base that has the package needs no network.
RUN command -v postgres || { apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql \
  && rm -rf /var/lib/apt/lists/*; }
RUN install -d -o postgres -g postgres /run/postgresql
USER postgres
# Made now, so that a start only copies it into the volume. Never turn fsync off for data that matters.
RUN initdb --auth=trust --no-sync --no-locale --encoding=UTF8 --wal-segsize=1 \
  && echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf" \
  && printf '%s\n' "listen_addresses = '*'" "fsync = off" "shared_buffers = 16MB" >>"$PGDATA/postgresql.conf"
COPY start.sh /
EXPOSE 5432
# On SIGTERM, PostgreSQL would wait for every client to leave.
STOPSIGNAL SIGINT
CMD ["sh", "/start.sh"]
