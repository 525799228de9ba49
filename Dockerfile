# Debian, since Temporal's worker has no build for Alpine's C library.
FROM node:20-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts
# npm leaves Temporal's binaries for four other platforms and their Rust source, builds for Alpine's C library, and the
# optional canvas, because a dependency names it as a peer.
RUN bridge=./node_modules/@temporalio/core-bridge \
  && target=$(node -p "require('$bridge/common.js').getPrebuiltTargetName()") \
  && find $bridge/releases -mindepth 1 -maxdepth 1 ! -name "$target" -exec rm -r {} + \
  && rm -rf $bridge/sdk-core node_modules/@*/*-musl node_modules/@napi-rs/canvas*

# Optional packages, as Errand's messages name them: for traces, or to show a model a PDF's pages.
ARG EXTRA_PACKAGES=""
WORKDIR /extra
RUN npm init --yes && npm install --ignore-scripts $EXTRA_PACKAGES && mkdir -p node_modules

FROM node:20-bookworm-slim
# Temporal's worker checks TLS against the system's certificates, not Node's.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /extra/node_modules /node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/errand \
  && install -d -o node -g node project

# Your errand.yaml and its files go here. Below /app, they can import `errand` and `zod`.
WORKDIR /app/project
ENV NODE_ENV=production
USER node
EXPOSE 8080
ENTRYPOINT ["errand"]
CMD ["--help"]
