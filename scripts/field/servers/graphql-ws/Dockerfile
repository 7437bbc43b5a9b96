FROM gskit-field-base/node
WORKDIR /app
COPY node_modules node_modules
COPY package.json server.js ./
EXPOSE 3000
CMD ["node", "server.js"]
