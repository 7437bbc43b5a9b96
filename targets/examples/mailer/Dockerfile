ARG BASE=node:20-slim
FROM ${BASE}
WORKDIR /app
COPY bundle .
CMD ["node", "main.mjs"]
