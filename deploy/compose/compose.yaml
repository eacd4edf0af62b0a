# Shoplore on one machine, behind HTTPS. In this folder:
#   ./make-env shop.example.com
#   docker compose up --build --detach --wait
#   docker compose exec gateway shoplore invite
name: shoplore

x-container: &container
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-service: &service
  <<: *container
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s
  networks: [inner]
  depends_on:
    postgres: {condition: service_healthy}
    valkey: {condition: service_started}

x-settings: &settings
  SHOPLORE_OPERATOR_TOKEN: ${OPERATOR_TOKEN:?run ./make-env first}
  SHOPLORE_REDIS_URL: redis://:${REDIS_PASSWORD:?}@valkey:6379/0
  SHOPLORE_LOG_LEVEL: ${SHOPLORE_LOG_LEVEL:-info}
  # A setting with no value, here and below, is passed on when .env sets it.
  SHOPLORE_POOL_SIZE:

services:
  caddy:
    <<: *container
    image: caddy:2
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN:?}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    networks: [edge]
    depends_on: [gateway]

  gateway:
    <<: *service
    command: [serve, gateway]
    networks: [edge, inner]
    environment:
      <<: *settings
      SHOPLORE_DATABASE_URL: postgresql://gateway:${GATEWAY_PASSWORD:?}@postgres/gateway
      SHOPLORE_PUBLIC_URL: https://${DOMAIN:?}
      SHOPLORE_TRUSTED_PROXIES: ${EDGE_SUBNET:-172.29.80.0/28},${EDGE_SUBNET_V6:-fd73:686f:706c::/64}
      # A container's log is kept and shipped, so it is no place for a link that makes an account.
      SHOPLORE_PRINT_INVITE: "false"
      SHOPLORE_BUSINESS_MEMORY_URL: http://business-memory:8080
      SHOPLORE_BUSINESS_MEMORY_KEY: ${BUSINESS_MEMORY_KEY:?}
      SHOPLORE_FACT_MEMORY_URL: http://fact-memory:8080
      SHOPLORE_FACT_MEMORY_KEY: ${FACT_MEMORY_KEY:?}
      SHOPLORE_ACTIVITY_LOG_URL: http://activity-log:8080
      SHOPLORE_ACTIVITY_LOG_KEY: ${ACTIVITY_LOG_KEY:?}
      SHOPLORE_SIGNUP:
      SHOPLORE_FACTS:
      SHOPLORE_DATA_LOCATION:
      SHOPLORE_RATE_LIMIT:
      SHOPLORE_MCP_ORIGINS:
      SHOPLORE_CLIENT_METADATA:
      SHOPLORE_SMTP_URL:
      SHOPLORE_MAIL_FROM:
      SHOPLORE_WEBHOOK_ALLOW:
      SHOPLORE_FETCH_ALLOW:
      SHOPLORE_SEALING_KEY:
      SHOPLORE_OLD_SEALING_KEY:

  business-memory:
    <<: *service
    command: [serve, business-memory]
    environment:
      <<: *settings
      SHOPLORE_DATABASE_URL: postgresql://business_memory:${BUSINESS_MEMORY_PASSWORD:?}@postgres/business_memory
      SHOPLORE_SERVICE_KEY: ${BUSINESS_MEMORY_KEY:?}

  fact-memory:
    <<: *service
    command: [serve, fact-memory]
    environment:
      <<: *settings
      SHOPLORE_DATABASE_URL: postgresql://fact_memory:${FACT_MEMORY_PASSWORD:?}@postgres/fact_memory
      SHOPLORE_SERVICE_KEY: ${FACT_MEMORY_KEY:?}
      SHOPLORE_INDEX_CACHE_MB:

  activity-log:
    <<: *service
    command: [serve, activity-log]
    environment:
      <<: *settings
      SHOPLORE_DATABASE_URL: postgresql://activity_log:${ACTIVITY_LOG_PASSWORD:?}@postgres/activity_log
      SHOPLORE_SERVICE_KEY: ${ACTIVITY_LOG_KEY:?}
      SHOPLORE_ACTIVITY_RETENTION_DAYS:

  postgres:
    <<: *container
    image: postgres:18
    # An ERROR line, its DETAIL and its statement can each quote a user's value.
    command: [postgres, --log_min_messages=log, --log_min_error_statement=panic, --log_error_verbosity=terse]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      GATEWAY_PASSWORD: ${GATEWAY_PASSWORD:?}
      BUSINESS_MEMORY_PASSWORD: ${BUSINESS_MEMORY_PASSWORD:?}
      FACT_MEMORY_PASSWORD: ${FACT_MEMORY_PASSWORD:?}
      ACTIVITY_LOG_PASSWORD: ${ACTIVITY_LOG_PASSWORD:?}
    volumes:
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP, which stays closed until the databases have been made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 2s
      retries: 60
    networks: [inner]

  valkey:
    <<: *container
    image: valkey/valkey:9
    user: valkey
    # The password goes in on standard input, to stay off the command line. Nothing here needs saving.
    command:
      - sh
      - -c
      - |
        exec valkey-server - <<END
        requirepass $$REDIS_PASSWORD
        save ""
        END
    environment:
      REDIS_PASSWORD: ${REDIS_PASSWORD:?}
    cap_drop: [ALL]
    networks: [inner]

networks:
  edge:
    # Without IPv6 here, Docker relays IPv6 visitors from one address, and they share one sign-in limit.
    enable_ipv6: ${EDGE_IPV6:-true}
    ipam:
      config:
        - subnet: ${EDGE_SUBNET:-172.29.80.0/28}
        - subnet: ${EDGE_SUBNET_V6:-fd73:686f:706c::/64}
  inner:
    internal: true

volumes:
  certificates:
  postgres:
