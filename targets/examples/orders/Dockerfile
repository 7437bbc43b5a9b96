ARG BASE=node:20-slim
FROM ${BASE}
WORKDIR /app
COPY bundle .
EXPOSE 3000
CMD ["node", "main.mjs"]
