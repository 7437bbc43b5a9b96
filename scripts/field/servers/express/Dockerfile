FROM gskit-field-base/node AS express-no-handler
WORKDIR /app
COPY node_modules node_modules
COPY package.json server.js ./
EXPOSE 3000
CMD ["node", "server.js"]

FROM express-no-handler AS express
ENV CLOSE_ON=SIGTERM

FROM express AS express-npm-start
CMD ["npm", "start"]

FROM express AS express-shell-form
CMD node server.js

FROM express AS express-pm2
# pm2 stops its apps with SIGINT, whatever it was sent itself.
ENV CLOSE_ON=SIGINT PATH=/app/node_modules/.bin:$PATH
CMD ["pm2-runtime", "server.js"]
