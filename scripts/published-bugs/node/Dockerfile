ARG BASE
FROM $BASE
WORKDIR /app
COPY . .
EXPOSE 8080
CMD ["node", "server.mjs"]
