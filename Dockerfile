FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds what the npm package holds, with the dependencies at their locked versions.
RUN mkdir /out && npm pack --pack-destination /out && tar -xzf /out/*.tgz -C /out && cp package-lock.json /out/package
WORKDIR /out/package
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
COPY --from=build /out/package /app
RUN ln -s /app/dist/src/cli/main.js /usr/local/bin/dialog-planner && install -d -o node -g node /data
WORKDIR /app
USER node
# It listens beyond loopback, so it starts only with ADMIN_KEY. Without DATABASE_URL, mount a volume on /data.
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 DATA_DIR=/data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=6s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["dialog-planner"]
CMD ["serve"]
