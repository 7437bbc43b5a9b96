ARG NODE_BASE=node:20-slim
FROM ${NODE_BASE}
WORKDIR /app
COPY package.json package-lock.json ./
RUN [ -d node_modules ] || npm ci --ignore-scripts --no-audit --no-fund
COPY . .
EXPOSE 8080
