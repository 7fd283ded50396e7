# One target for each app: docker build -f docker/Dockerfile --target importer .
# The base needs Node, npx, bash, setpriv and a user `node`; and apt-get, unless it has bsdtar.
ARG BASE=docker.io/library/node:24-slim

FROM ${BASE} AS build
ARG npm_config_registry
ENV TURBO_TELEMETRY_DISABLED=1
COPY . /source
RUN /source/docker/build /out

FROM ${BASE} AS runtime
RUN install -d -o node -g node /var/lib/accession /var/lib/accession/inbox /var/lib/accession/rejects /var/lib/accession/state /outbox
WORKDIR /app
ENV NODE_ENV=production ACCESSION_DATA=/var/lib/accession
USER node
# No shell comes between: Debian's drops variables like jms.queue.dest.
ENTRYPOINT ["node", "/app/dist/main.js"]
CMD []
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["node", "/app/health.js"]

# bsdtar and bsdcat open the rarer kinds of archive.
FROM runtime AS unpacking
USER root
RUN command -v bsdtar || { apt-get update -q && apt-get install -qy --no-install-recommends libarchive-tools \
    && rm -rf /var/lib/apt/lists/*; }
USER node

FROM unpacking AS fetcher
COPY --from=build /out/fetcher /app
ENV MONITOR_HOST=0.0.0.0 MONITOR_PORT=9464
EXPOSE 9464

FROM unpacking AS extractor
COPY --from=build /out/extractor /app
ENV MONITOR_HOST=0.0.0.0 MONITOR_PORT=9464
EXPOSE 9464

FROM runtime AS importer
COPY --from=build /out/importer /app
ENV MONITOR_HOST=0.0.0.0 MONITOR_PORT=9464
EXPOSE 9464

FROM runtime AS stasher
COPY --from=build /out/stasher /app
ENV MONITOR_HOST=0.0.0.0 MONITOR_PORT=9464
EXPOSE 9464
CMD ["schedule"]

FROM runtime AS forwarder
COPY --from=build /out/forwarder /app
ENV MONITOR_HOST=0.0.0.0 MONITOR_PORT=9464
EXPOSE 9464

FROM runtime AS export-generator
COPY --from=build /out/export-generator /app
# A mu.semte.ch stack mounts a /share that root owns. The script takes the output folder, and goes on as `node`.
USER root
RUN mkdir /config
ENV HOST=0.0.0.0 PORT=80 MU_SPARQL_ENDPOINT=http://database:8890/sparql \
    EXPORT_CONFIG_DIR=/config FILE_OUTPUT_DIR=/share/exports
EXPOSE 80
ENTRYPOINT ["/app/start-export-generator"]

FROM runtime AS dashboard
COPY --from=build /out/dashboard /app
ENV HOST=0.0.0.0 PORT=8080
EXPOSE 8080

FROM unpacking AS cli
COPY --from=build /out/cli /app
HEALTHCHECK NONE
CMD ["--help"]

# For the compose stack's services `passwords`, `setup` and `share-inbox`. It is not published.
FROM runtime AS setup
COPY --from=build /out/setup /app
USER root
HEALTHCHECK NONE
