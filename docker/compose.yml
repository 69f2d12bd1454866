# Brakelight on PostgreSQL. See docs/reference/installing.md.
name: brakelight

services:
  brakelight:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: brakelight
    # There is no published image: one of this name in a registry would be a stranger's.
    pull_policy: build
    restart: unless-stopped
    ports:
      - ${BRAKELIGHT_PUBLISH:-127.0.0.1:3000}:3000
    environment:
      BRAKELIGHT_PASSWORD: ${BRAKELIGHT_PASSWORD:?choose a password of 8 characters or more to sign in with}
      BRAKELIGHT_PROMETHEUS: ${BRAKELIGHT_PROMETHEUS:-}
      BRAKELIGHT_SELECTOR: ${BRAKELIGHT_SELECTOR:-}
      BRAKELIGHT_BOOTSTRAP: ${BRAKELIGHT_BOOTSTRAP:-}
      BRAKELIGHT_METRICS: ${BRAKELIGHT_METRICS:-}
      BRAKELIGHT_NAME: ${BRAKELIGHT_NAME:-}
      BRAKELIGHT_PUBLIC_URL: ${BRAKELIGHT_PUBLIC_URL:-}
      DATABASE_URL: postgres://brakelight@postgres/brakelight
      # Kept out of the URL, where it would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-brakelight}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: brakelight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-brakelight}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: on its first start, a server for the set-up alone answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=brakelight]
      interval: 3s
      retries: 40

volumes:
  postgres:
