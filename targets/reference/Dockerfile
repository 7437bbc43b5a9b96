# Build with the bundled servers as context: docker build -f targets/reference/Dockerfile dist/reference
ARG BASE=node:20-slim
FROM ${BASE}
WORKDIR /app
COPY . .
EXPOSE 3000
CMD ["node", "server.mjs"]
