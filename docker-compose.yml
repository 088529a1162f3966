# The API on PostgreSQL:
#     docker compose up
# With a Dask cluster. The profile starts it, and the variable makes the API use it:
#     WARROOM_DASK_SCHEDULER=tls://scheduler:8786 docker compose --profile cluster up --scale worker=4
# Any WARROOM_ setting may go in a file named .env beside this one. Put a value in single quotes, or Compose
# takes a $ in it for a variable. This file needs Compose 2.24 or later.
name: warroom

x-warroom: &warroom
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# Dask serves HTTP even with no dashboard. It is kept inside each container, for this check.
x-dask-health: &dask-health
  test:
    - CMD
    - python
    - -c
    - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8787/health')
  interval: 10s
  timeout: 5s
  start_period: 1m

services:
  api:
    <<: *warroom
    ports: ["127.0.0.1:8000:8000"]
    env_file:
      - path: .env
        required: false
    environment:
      PGPASSWORD: &password ${POSTGRES_PASSWORD:-warroom}
      # These are also taken from the shell, which comes before .env.
      WARROOM_DATABASE_URL: ${WARROOM_DATABASE_URL:-postgresql://warroom@/warroom?host=/run/postgresql}
      WARROOM_API_KEY: ${WARROOM_API_KEY:-}
      WARROOM_DASK_SCHEDULER: ${WARROOM_DASK_SCHEDULER:-}
      # Only this machine can reach the port, so its callers get full rights. A key overrides this.
      WARROOM_OPEN: ${WARROOM_OPEN:-true}
    volumes: ["data:/data", "socket:/run/postgresql"]
    networks: [default, cluster]
    depends_on:
      database:
        condition: service_healthy
      # In the cluster profile, the scheduler writes the TLS settings that the API reads at its start.
      scheduler:
        condition: service_healthy
        required: false

  # Any user of a Linux host can reach a container's address, so this has none: only a Unix socket.
  database:
    image: postgres:17
    command: postgres -c listen_addresses=
    network_mode: none
    init: false
    restart: unless-stopped
    environment:
      POSTGRES_USER: warroom
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data", "socket:/var/run/postgresql"]
    healthcheck:
      # The server that sets up a new volume answers too, but only the real one is process 1.
      test: head -1 "$$PGDATA/postmaster.pid" | grep -qx 1 && pg_isready --username=warroom
      interval: 5s
      timeout: 5s
      start_period: 1m

  # Whoever can connect to Dask can run any code. So it admits only holders of a key that is made at the
  # first start, in /data, which is the home folder of the API and the workers too.
  scheduler:
    <<: *warroom
    profiles: [cluster]
    command:
      - sh
      - -ec
      - |
        mkdir -p ~/.config/dask && cd ~/.config/dask
        [ -s compose.crt ] || openssl req -x509 -newkey rsa:3072 -nodes -days 36500 -subj /CN=warroom \
          -keyout compose.key -out compose.crt
        cat > compose.yaml <<END
        distributed:
          comm:
            require-encryption: true
            tls:
              ca-file: $$PWD/compose.crt
              scheduler: &identity {cert: $$PWD/compose.crt, key: $$PWD/compose.key}
              worker: *identity
              client: *identity
        END
        exec dask scheduler --protocol tls --port 8786 --no-dashboard --dashboard-address 127.0.0.1:8787
    volumes: ["data:/data"]
    networks: [cluster]
    healthcheck: *dask-health

  worker:
    <<: *warroom
    profiles: [cluster]
    # Dask's own memory limit is RAM ÷ cores for one thread, and it pauses the worker at 80% of that.
    command: >-
      dask worker tls://scheduler:8786 --nthreads 1 --memory-limit 0 --no-nanny --preload app.jobs.cluster
      --no-dashboard --dashboard-address 127.0.0.1:8787
    # For the key, and the compiled engine.
    volumes: ["data:/data"]
    networks: [cluster]
    healthcheck: *dask-health
    depends_on:
      scheduler:
        condition: service_healthy
      api:
        condition: service_healthy

networks:
  cluster:
    internal: true

volumes:
  data:
  postgres:
  socket:
