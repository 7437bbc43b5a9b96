FROM gskit-field-base/node AS mcp-v2
WORKDIR /app
COPY node_modules node_modules
COPY package.json server.js ./
EXPOSE 3000
CMD ["node", "server.js"]

FROM mcp-v2 AS mcp-v2-drain
ENV DRAIN=1
