# docker compose up --build --wait --scale worker=2
name: roost

x-confined: &confined
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 15s
  logging:
    driver: local # it rotates; there is a line for every request

x-roost: &roost
  <<: *confined
  build: .
  tmpfs: [/tmp]
  env_file: [compose.env]
  depends_on:
    redis:
      condition: service_healthy
    postgres:
      condition: service_healthy

services:
  redis:
    <<: *confined
    image: redis:7.2-bookworm
    user: redis
    # It has no password, so it publishes no port: only the other services can reach it.
    command: [
      redis-server, --bind, 0.0.0.0, --port, "6379", --protected-mode, "no", --dir, /data,
      --appendonly, "yes", --appendfsync, always, --save, "", --maxmemory-policy, noeviction,
      --maxmemory, "${ROOST_STORE_MEMORY:-2gb}",
    ]
    volumes: ["store:/data"]
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
      timeout: 5s
      start_period: 10m # a large store takes minutes to load

  postgres:
    <<: *confined
    image: postgres:15-bookworm
    user: postgres
    # Like Redis, it has no password and publishes no port.
    environment:
      POSTGRES_USER: roost
      POSTGRES_HOST_AUTH_METHOD: trust
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    volumes: ["archive:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, roost]
      interval: 5s
      timeout: 5s
      start_period: 2m

  web:
    <<: *roost
    command: [roost, serve, --host, 0.0.0.0, --port, "8000", --workers, "0", --data-dir, /data]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["signing-key:/data"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client, sys;
          web = http.client.HTTPConnection('127.0.0.1', 8000);
          web.request('GET', '/readyz');
          sys.exit(web.getresponse().status != 200)
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *roost
    command: [roost, worker]
    healthcheck:
      test: [CMD, roost, worker, --check]
      interval: 30s
      timeout: 15s
      start_period: 30s

volumes:
  store:
  archive:
  signing-key:
