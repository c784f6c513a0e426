# The service with PostgreSQL. Make the secrets once, and keep the file:
#   for name in ADMIN_KEY POSTGRES_PASSWORD SECRET_KEY; do echo "$name=$(openssl rand -hex 24)"; done > .env
#   docker compose up --build --wait
name: dialog-planner

services:
  planner:
    build: .
    restart: unless-stopped
    environment:
      ADMIN_KEY: ${ADMIN_KEY:?set it to a secret, as from openssl rand -hex 24}
      DATABASE_URL: postgres://planner@database/planner
      # Apart from the URL, so that any character may be in it.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it to a secret, as from openssl rand -hex 24}
      EXECUTOR_URL: ${EXECUTOR_URL:-}
      EXECUTOR_SECRET: ${EXECUTOR_SECRET:-}
      SECRET_KEY: ${SECRET_KEY:-}
      PUBLIC_URL: ${PUBLIC_URL:-}
      ALLOW_PRIVATE_URLS: ${ALLOW_PRIVATE_URLS:-}
      RETENTION_DAYS: ${RETENTION_DAYS:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
    # Only this machine reaches it. Put a proxy with TLS in front.
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    # The service takes at most 20 s to finish what it has accepted.
    stop_grace_period: 25s
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: planner
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the first start's temporary server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=planner]
      interval: 2s
      retries: 30

volumes:
  database:
