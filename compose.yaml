# The whole pipeline on its servers. docs/stack.md explains it.

x-mongodb: &mongodb
  MONGO_URI: mongodb://mongodb:27017
  MONGO_DATABASE: accession

x-rabbitmq: &rabbitmq
  AMQP_URL: amqp://accession:${RABBITMQ_PASSWORD:-stack-only}@rabbitmq:5672/

x-virtuoso: &virtuoso
  MU_SPARQL_ENDPOINT: http://virtuoso:8890/sparql

x-s3: &s3
  S3_ENDPOINT: http://s3:9000
  S3_ACCESS_KEY_ID: accession
  S3_SECRET_ACCESS_KEY: ${S3_PASSWORD:-stack-only}
  QUERY_S3_BUCKET: query

x-app: &app
  restart: unless-stopped
  stop_grace_period: 1m
  networks: [default, stores]

# Only the stack's own containers are on this network.
x-server: &server
  restart: unless-stopped
  stop_grace_period: 1m
  networks: [stores]

x-check: &check
  interval: 15s
  timeout: 10s
  start_period: 2m

services:
  extractor:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: extractor }
    user: root
    entrypoint: [/app/start-as-inbox-owner]
    command: [--watch]
    environment:
      <<: [*mongodb, *rabbitmq]
      EXTRACTOR_MODE: records
    volumes:
      - ${ACCESSION_INBOX:-./inbox}:/var/lib/accession/inbox
    depends_on: [mongodb, rabbitmq]

  importer:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: importer }
    environment:
      <<: [*mongodb, *rabbitmq, *virtuoso]
      TARGET: catalogue
    volumes:
      - rejects:/var/lib/accession/rejects
    depends_on: [mongodb, rabbitmq, virtuoso]

  export-generator:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: export-generator }
    environment:
      <<: [*mongodb, *virtuoso]
      EXPORT_FILE_BASE: catalogue
      EXPORT_AFTER_JOBS: "true"
      EXPORT_CRON_PATTERN: "0 3 * * *"
      EXPORT_KEEP: "10"
    volumes:
      - exports:/share/exports
    depends_on: [mongodb, virtuoso]

  stasher:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: stasher }
    environment:
      <<: [*mongodb, *s3]
      ARCHIVE_S3_BUCKET: archive
      STASH_AFTER_JOBS: "true"
    depends_on:
      mongodb: { condition: service_started }
      setup: { condition: service_completed_successfully }

  dashboard:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: dashboard }
    user: root
    entrypoint: [/app/start-as-inbox-owner]
    environment:
      <<: [*mongodb, *s3]
      ACCESSION_TOKEN_FILE: /token/token
      ACCESSION_HOSTS: dashboard,${ACCESSION_HOSTS:-}
      FILE_OUTPUT_DIR: /share/exports
    ports:
      - 127.0.0.1:${ACCESSION_PORT:-8080}:8080
    volumes:
      - ${ACCESSION_INBOX:-./inbox}:/var/lib/accession/inbox
      - exports:/share/exports:ro
      - token:/token:ro
    depends_on:
      mongodb: { condition: service_started }
      setup: { condition: service_completed_successfully }

  # The command, with the stack's settings: docker compose run --rm accession check
  accession:
    profiles: [commands]
    build: { context: ., dockerfile: docker/Dockerfile, target: cli }
    networks: [default, stores]
    environment:
      <<: [*mongodb, *rabbitmq, *virtuoso, *s3]
      ARCHIVE_S3_BUCKET: archive
      FILE_OUTPUT_DIR: /share/exports
    volumes:
      - ${ACCESSION_INBOX:-./inbox}:/var/lib/accession/inbox
      - exports:/share/exports
      - rejects:/var/lib/accession/rejects
    depends_on: [mongodb, rabbitmq, virtuoso, s3]

  setup:
    build: { context: ., dockerfile: docker/Dockerfile, target: setup }
    networks: [stores]
    environment:
      <<: *s3
      ARCHIVE_S3_BUCKET: archive
      ACCESSION_TOKEN_FILE: /token/token
    volumes:
      - token:/token
    depends_on: [s3]

  mongodb:
    <<: *server
    image: docker.io/library/mongo:7.0.28
    command: [mongod, --quiet]
    volumes:
      - mongodb:/data/db
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/27017"]

  rabbitmq:
    <<: *server
    image: docker.io/library/rabbitmq:4.1.8
    # It files its queues under its host name.
    hostname: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: accession
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:-stack-only}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]

  virtuoso:
    <<: *server
    image: docker.io/redpencil/virtuoso:1.4.0
    environment:
      SPARQL_UPDATE: "true"
      DBA_PASSWORD: ${VIRTUOSO_PASSWORD:-stack-only}
      # Otherwise it confirms updates that are not yet on disk.
      VIRT_Flags_dbf_log_fsync: "1"
      # Virtuoso's own figures for 2 GB of free memory. The image has 80 MB of buffers.
      VIRT_Parameters_NumberOfBuffers: "170000"
      VIRT_Parameters_MaxDirtyBuffers: "130000"
      # The scheduler builds the full-text index, even with no rule for one, and a stop waits for it.
      VIRT_Parameters_SchedulerInterval: "0"
    volumes:
      - virtuoso:/data
      - ./docker/virtuoso-autoexec.isql:/data/autoexec.isql:ro
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8890"]

  # MinIO's own images are no longer kept. Silo is a fork of it with the same settings.
  s3:
    <<: *server
    image: docker.io/pgsty/silo:RELEASE.2026-09-03T13-18-01Z
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: accession
      MINIO_ROOT_PASSWORD: ${S3_PASSWORD:-stack-only}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes:
      - s3:/data
    healthcheck:
      <<: *check
      test: [CMD, mc, ready, local]

networks:
  stores:
    internal: true

volumes:
  exports:
  mongodb:
  rabbitmq:
  rejects:
  s3:
  token:
  virtuoso:
