ARG BASE=debian:bookworm-slim
FROM ${BASE}
# A base that has the package needs no network.
RUN command -v redis-server || { apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends redis-server \
  && rm -rf /var/lib/apt/lists/*; }
USER redis
WORKDIR /var/lib/redis
EXPOSE 6379
# No password, since only the project's own network can reach it.
CMD ["redis-server", "--protected-mode", "no", "--save", ""]
