ARG NGINX_BASE=debian:12-slim
FROM ${NGINX_BASE}
RUN command -v nginx || { apt-get update && apt-get install -y --no-install-recommends nginx; }
WORKDIR /app
COPY . .
EXPOSE 8080
# gskit: signal/forwarded http/in-flight http/upload http/download
# nginx drains on SIGQUIT, and drops everything on SIGTERM. A start script must end in `exec nginx`.
STOPSIGNAL SIGQUIT
# gskit: end
