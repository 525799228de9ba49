# Errand on Postgres and Temporal, on one host. Put ERRAND_API_KEY in .env first: see docs/operations.md.
name: errand

x-errand: &errand
  build: &build
    context: .
    args:
      EXTRA_PACKAGES: ${ERRAND_EXTRA_PACKAGES:-}
  init: true
  restart: unless-stopped
  env_file:
    - { path: .env, required: false }
  environment:
    ERRAND_STORE: postgres://errand@postgres/errand
    PGPASSWORD: &password ${POSTGRES_PASSWORD:-errand}
    ERRAND_API_KEY: ${ERRAND_API_KEY:-}
    TEMPORAL_ADDRESS: temporal:7233
    WORKSHOP_URL: http://workshop:8081
  volumes:
    - ${ERRAND_PROJECT:-./examples/workshop}:/app/project:ro
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 12
  start_period: 30s

services:
  gateway:
    <<: *errand
    command: [serve, --host, 0.0.0.0, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  worker:
    <<: *errand
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "9464"]
    # Long enough for a write that has been sent to get its answer.
    stop_grace_period: 2m
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/metrics').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  # The API of the bundled example. With a project of your own, remove it.
  workshop:
    build: *build
    init: true
    restart: unless-stopped
    volumes: ["./examples/workshop:/app/project:ro"]
    entrypoint: [node, --input-type=module, -e]
    command:
      - |
        import { serve } from '@hono/node-server';
        import { api } from './api.js';
        serve({ fetch: api.fetch, port: 8081 });

  postgres:
    image: postgres:16
    # Temporal takes up to 60, and each gateway or worker up to 11.
    command: [postgres, -c, max_connections=200]
    restart: unless-stopped
    environment:
      POSTGRES_USER: errand
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      # Over TCP: while the image sets a new database up, its server listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, errand]

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    environment:
      SQL_PASSWORD: *password
    entrypoint: [sh, -ec]
    command:
      - |
        prepare() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u errand --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        prepare temporal temporal
        prepare temporal_visibility visibility
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: errand
      POSTGRES_PWD: *password
      # Each of the server's four services has both pools.
      SQL_MAX_CONNS: "10"
      SQL_MAX_IDLE_CONNS: "10"
      SQL_VIS_MAX_CONNS: "5"
      SQL_VIS_MAX_IDLE_CONNS: "5"
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/errand.yaml
    configs:
      - { source: temporal, target: /etc/temporal/errand.yaml }
    ports: ["127.0.0.1:7233:7233"]
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -c]
    # A server that has just started, and then a new namespace, take some seconds to be usable.
    command:
      - |
        for attempt in $$(seq 60); do
          temporal operator namespace describe --namespace default >/dev/null ||
            temporal operator namespace create --namespace default --retention 168h
          temporal operator search-attribute create --namespace default \
            --name ErrandPhase --type Keyword --name ErrandNeedsAttention --type Bool && exit 0
          sleep 2
        done
        exit 1
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: { condition: service_healthy }

configs:
  temporal:
    content: |
      limit.maxIDLength: [{ value: 255 }]
      history.transferProcessorMaxPollRPS: [{ value: 10000 }]
      system.enableActivityEagerExecution: [{ value: true }]

volumes:
  postgres:
