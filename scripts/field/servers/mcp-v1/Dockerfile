FROM gskit-field-base/node AS mcp-v1-open
WORKDIR /app
COPY node_modules node_modules
COPY package.json server.js ./
EXPOSE 3000
CMD ["node", "server.js"]

FROM mcp-v1-open AS mcp-v1
ENV CLOSE_TRANSPORTS=1
