# Two servers with Redis and PostgreSQL, serving the site folder in SITE:
#
#   export SITE=$PWD/site WEIR_ADMIN_TOKEN=$(openssl rand -hex 24) POSTGRES_PASSWORD=$(openssl rand -hex 24)
#   docker compose -f deploy/compose.yaml up --build
name: weir

x-weir: &weir
  build: ..
  command: [serve, /site]
  environment:
    WEIR_ADMIN_TOKEN: ${WEIR_ADMIN_TOKEN:?}
    WEIR_DATABASE: postgres://weir:${POSTGRES_PASSWORD:?}@postgres/weir
    WEIR_REDIS: redis://redis
    WEIR_PUBLIC_URL: ${WEIR_PUBLIC_URL:-}
  volumes:
    - ${SITE:?}:/site:ro
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  restart: unless-stopped
  stop_grace_period: 30s

services:
  a:
    <<: *weir
    ports: ["127.0.0.1:3000:3000", "127.0.0.1:3001:3001"]
  b:
    <<: *weir
    ports: ["127.0.0.1:3010:3000", "127.0.0.1:3011:3001"]
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: weir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, weir]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
