# docs/operations.md says how to set up .env and shop/.
name: deskhand

x-logging: &logging
  driver: local # It rotates, which the default driver does not.

x-deskhand: &deskhand
  build: .
  env_file: .env
  environment:
    DESKHAND_CONFIG: /shop/agents_config
    DESKHAND_DATABASE_URL: postgresql://deskhand:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/deskhand
    DESKHAND_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    # A proxy on the host arrives from the gateway of Docker's network, not from 127.0.0.1.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
  volumes:
    - type: bind # agents_config/ and tools/
      source: ./shop
      target: /shop
      read_only: true
      bind:
        create_host_path: false
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: *logging

services:
  server:
    <<: *deskhand
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 30s

  worker:
    <<: *deskhand
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "9100"]
    expose: ["9100"]
    deploy:
      replicas: ${WORKERS:-2}
    # Under a backlog, intake and the database get the CPU first. The default is 1024.
    cpu_shares: 320
    # A run may take 300 s, and a payment that it began at the last moment another 60 s.
    stop_grace_period: 7m
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client as h; c = h.HTTPConnection('127.0.0.1', 9100);
          c.request('GET', '/metrics'); assert c.getresponse().status == 200
      interval: 10s
      timeout: 10s
      start_period: 60s

  postgres:
    image: postgres:17 # From 18 on, the image keeps its data at another path.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: deskhand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    stop_grace_period: 1m
    healthcheck:
      # Over TCP, because the server that sets a new volume up answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, deskhand]
      interval: 5s
      start_period: 60s
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:7
    # It only wakes workers, so it keeps nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    tmpfs: [/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    restart: unless-stopped
    logging: *logging

volumes:
  postgres:
