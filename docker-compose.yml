# The team deployment; docs/deployment.md has the steps. Settings come from a .env file beside this.

x-phrasewright: &phrasewright
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://phrasewright:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/phrasewright
    REDIS_URL: redis://redis:6379/0
    PHRASEWRIGHT_URL: ${PHRASEWRIGHT_URL:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    OIDC_URL: ${OIDC_URL:-}
    OIDC_NAME: ${OIDC_NAME:-}
    OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
    OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *phrasewright
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *phrasewright
    command: [worker]
    healthcheck:
      test: [CMD, phrasewright, worker, --check]
      interval: 60s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: phrasewright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, phrasewright]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # Started by `--profile https`. Caddy gets and renews the certificate for PHRASEWRIGHT_URL.
  https:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${PHRASEWRIGHT_URL:-}", --to, "web:8000"]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    depends_on:
      web: {condition: service_healthy}

volumes:
  certificates:
  data:
  postgres:
  redis:
