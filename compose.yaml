# The whole pipeline on its servers. docs/reference/stack.md explains it.

# The servers' addresses and passwords are in the file that the service `passwords` writes.
x-stores: &stores
  ACCESSION_SETTINGS: /passwords/settings.env
  MONGO_DATABASE: accession

x-s3: &s3
  S3_ENDPOINT: http://s3:9000
  S3_ACCESS_KEY_ID: accession
  QUERY_S3_BUCKET: query

x-passwords: &passwords passwords:/passwords:ro
x-config: &config ./config:/var/lib/accession/config:ro
x-inbox: &inbox ${ACCESSION_INBOX:-./inbox}:/var/lib/accession/inbox

x-after-setup: &after-setup
  setup: { condition: service_completed_successfully }
  share-inbox: { condition: service_started }
  rabbitmq: { condition: service_started }
  virtuoso: { condition: service_started }

x-app: &app
  restart: unless-stopped
  stop_grace_period: 1m
  networks: [default, stores]
  depends_on: *after-setup

# Only the stack's own containers are on this network.
x-server: &server
  restart: unless-stopped
  stop_grace_period: 1m
  networks: [stores]
  depends_on:
    passwords: { condition: service_completed_successfully }

x-check: &check
  interval: 15s
  timeout: 10s
  start_period: 2m

services:
  fetcher:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: fetcher }
    user: root
    entrypoint: [/app/start-as-inbox-owner]
    environment:
      <<: *stores
      NOTIFY_URL: ${NOTIFY_URL:-}
    volumes:
      - *passwords
      - *config
      - *inbox

  extractor:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: extractor }
    user: root
    entrypoint: [/app/start-as-inbox-owner]
    command: [--watch]
    environment:
      <<: *stores
      EXTRACTOR_MODE: records
    volumes:
      - *passwords
      - *config
      - *inbox

  importer:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: importer }
    environment:
      <<: *stores
      TARGET: catalogue
      NOTIFY_URL: ${NOTIFY_URL:-}
    volumes:
      - *passwords
      - *config
      - rejects:/var/lib/accession/rejects

  export-generator:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: export-generator }
    environment:
      <<: *stores
      # The image's own would outrank the file's.
      MU_SPARQL_ENDPOINT: ""
      EXPORT_FILE_BASE: catalogue
      EXPORT_AFTER_JOBS: "true"
      EXPORT_CRON_PATTERN: "0 3 * * *"
      EXPORT_KEEP: "10"
    volumes:
      - *passwords
      - *config
      - exports:/share/exports

  stasher:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: stasher }
    environment:
      <<: [*stores, *s3]
      ARCHIVE_S3_BUCKET: archive
      STASH_AFTER_JOBS: "true"
    volumes:
      - *passwords
      - *config

  forwarder:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: forwarder }
    environment:
      <<: *stores
      OUTBOX_DIR: /outbox
      NOTIFY_URL: ${NOTIFY_URL:-}
    volumes:
      - *passwords
      - *config
      - outbox:/outbox

  dashboard:
    <<: *app
    build: { context: ., dockerfile: docker/Dockerfile, target: dashboard }
    user: root
    entrypoint: [/app/start-as-inbox-owner]
    environment:
      <<: [*stores, *s3]
      ACCESSION_TOKEN_FILE: /token/token
      ACCESSION_HOSTS: dashboard,${ACCESSION_HOSTS:-}
      FILE_OUTPUT_DIR: /share/exports
    ports:
      - 127.0.0.1:${ACCESSION_PORT:-8080}:8080
    volumes:
      - *passwords
      - *config
      # For the Sources page, which saves rules and checks. The rest of config/ stays read-only.
      - ./config/sources:/var/lib/accession/config/sources
      - *inbox
      - exports:/share/exports:ro
      - token:/token:ro
      # Sessions, and the indexes for searching and OAI-PMH. All can be made again.
      - dashboard:/var/lib/accession/state

  # The command, with the stack's settings: docker compose run --rm accession check
  accession:
    profiles: [commands]
    build: { context: ., dockerfile: docker/Dockerfile, target: cli }
    networks: [default, stores]
    environment:
      <<: [*stores, *s3]
      ARCHIVE_S3_BUCKET: archive
      FILE_OUTPUT_DIR: /share/exports
      OUTBOX_DIR: /outbox
      NOTIFY_URL: ${NOTIFY_URL:-}
    volumes:
      - *passwords
      - *config
      - *inbox
      - exports:/share/exports
      - outbox:/outbox
      - rejects:/var/lib/accession/rejects
      # The search index, which each command would otherwise make again.
      - commands:/var/lib/accession/state
    depends_on: *after-setup

  passwords:
    build: { context: ., dockerfile: docker/Dockerfile, target: setup }
    command: [passwords]
    network_mode: none
    environment:
      PASSWORDS_DIR: /passwords
      RABBITMQ_PASSWORD: ${RABBITMQ_PASSWORD:-}
      S3_PASSWORD: ${S3_PASSWORD:-}
      VIRTUOSO_PASSWORD: ${VIRTUOSO_PASSWORD:-}
    volumes:
      - passwords:/passwords

  setup:
    build: { context: ., dockerfile: docker/Dockerfile, target: setup }
    # MongoDB lets only its own machine make its first user.
    network_mode: service:mongodb
    environment:
      <<: *s3
      ACCESSION_SETTINGS: /passwords/settings.env
      ARCHIVE_S3_BUCKET: archive
      ACCESSION_TOKEN_FILE: /token/token
    volumes:
      - *passwords
      - token:/token
    depends_on: [mongodb, s3]

  # If root owns the inbox, this lets the other services write in the folders that root makes there.
  share-inbox:
    build: { context: ., dockerfile: docker/Dockerfile, target: setup }
    entrypoint: [/app/share-inbox]
    restart: unless-stopped
    user: root:node
    cap_drop: [ALL]
    read_only: true
    network_mode: none
    volumes:
      - *inbox

  mongodb:
    <<: *server
    image: docker.io/library/mongo:7.0.28
    command: [mongod, --quiet, --auth]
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
      RABBITMQ_CONFIG_FILE: /passwords/rabbitmq.conf
    volumes:
      - *passwords
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]

  virtuoso:
    <<: *server
    image: docker.io/redpencil/virtuoso:1.4.0
    environment:
      VIRT_Parameters_DirsAllowed: ., /passwords
      # Otherwise it confirms updates that are not yet on disk.
      VIRT_Flags_dbf_log_fsync: "1"
      # Virtuoso's own figures for 2 GB of free memory. The image has 80 MB of buffers.
      VIRT_Parameters_NumberOfBuffers: "170000"
      VIRT_Parameters_MaxDirtyBuffers: "130000"
      # The scheduler builds the full-text index, even with no rule for one, and a stop waits for it.
      VIRT_Parameters_SchedulerInterval: "0"
    volumes:
      - *passwords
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
      MINIO_ROOT_PASSWORD_FILE: /passwords/s3
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes:
      - *passwords
      - s3:/data
    healthcheck:
      <<: *check
      test: [CMD, mc, ready, local]

networks:
  stores:
    internal: true

volumes:
  commands:
  dashboard:
  exports:
  mongodb:
  outbox:
  passwords:
  rabbitmq:
  rejects:
  s3:
  token:
  virtuoso:
