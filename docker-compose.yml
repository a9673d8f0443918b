# See docs/deployment.md. More workers: docker compose up -d --scale worker=3
name: mediagender

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  volumes:
    - data:/data
    # A folder of films, at the same path as on the host. Without one, an empty volume.
    - ${MEDIAGENDER_FILMS:-no-films}:${MEDIAGENDER_FILMS:-/no-films}:ro
  env_file: # every setting in it reaches every container
    - { path: .env, required: false }
  environment:
    DATABASE_URL: postgres://mediagender:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}@postgres/mediagender
    CELERY_BROKER_URL: redis://redis:6379/0
    MEDIAGENDER_DATA: /data
    MEDIAGENDER_HOSTS: ${MEDIAGENDER_HOSTS:-}
    MEDIAGENDER_HTTPS: ${MEDIAGENDER_HTTPS:-false}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *app
  healthcheck:
    test: [CMD, mediagender, worker, --check]
    interval: 60s
    start_period: 5m

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: mediagender
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, mediagender]
      interval: 5s

  redis: # keeps nothing: the database is the truth, and a message only wakes a worker
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  migrate:
    <<: *app
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: [serve, --web-only, --host, 0.0.0.0, --published, "${MEDIAGENDER_LISTEN:-127.0.0.1:8000}"]
    ports:
      - ${MEDIAGENDER_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/login/')"]
      interval: 30s

  worker:
    <<: *worker
    command: [worker, --queue, analyses]

  short: # fusion, scoring and the scheduler, which long analyses must never hold up
    <<: *worker
    command: [worker, --queue, short]

volumes:
  data:
  no-films:
  postgres:
