# gskit with the docker command and Compose. docs/ci.md says how to run it.
ARG NODE=node:22-slim
ARG DOCKER=docker:28-cli

FROM $DOCKER AS docker

FROM $NODE AS build
WORKDIR /src
COPY . .
RUN npm ci && npm prune --omit=dev --omit=peer --omit=optional --ignore-scripts && rm -r dist/reference

FROM $NODE
COPY --from=docker /usr/local/bin/docker /usr/local/bin/
COPY --from=docker /usr/local/libexec/docker/cli-plugins /usr/local/libexec/docker/cli-plugins
COPY --from=build /src/node_modules /opt/gskit/node_modules
COPY --from=build /src/dist /opt/gskit/dist
COPY --from=build /src/package.json /src/LICENSE /opt/gskit/
RUN ln -s /opt/gskit/dist/gskit.js /usr/local/bin/gskit
WORKDIR /project
ENTRYPOINT ["gskit"]
CMD ["--help"]
