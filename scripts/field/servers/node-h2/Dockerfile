FROM gskit-field-base/node
WORKDIR /app
COPY server.mjs .
EXPOSE 3000
CMD ["node", "server.mjs"]
