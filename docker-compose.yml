# The API on PostgreSQL:
#     docker compose up
# With a Dask cluster. The profile starts it, and the variable makes the API use it:
#     WARROOM_DASK_SCHEDULER=tcp://scheduler:8786 docker compose --profile cluster up --scale worker=4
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
      # These three are also taken from the shell, which comes before .env.
      WARROOM_DATABASE_URL: ${WARROOM_DATABASE_URL:-postgresql://warroom@database/warroom}
      WARROOM_API_KEY: ${WARROOM_API_KEY:-}
      WARROOM_DASK_SCHEDULER: ${WARROOM_DASK_SCHEDULER:-}
    volumes: ["data:/data"]
    networks: [default, database, cluster]
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: warroom
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=warroom]
      interval: 5s
      timeout: 5s
      start_period: 1m

  # Whoever reaches a Dask port can run any code there. Never publish one.
  scheduler:
    <<: *warroom
    profiles: [cluster]
    command: dask scheduler --port 8786 --no-dashboard --dashboard-address 127.0.0.1:8787
    networks: [cluster]
    healthcheck: *dask-health

  worker:
    <<: *warroom
    profiles: [cluster]
    # Dask's own memory limit is RAM ÷ cores for one thread, and it pauses the worker at 80% of that.
    command: >-
      dask worker tcp://scheduler:8786 --nthreads 1 --memory-limit 0 --no-nanny --preload app.jobs.cluster
      --no-dashboard --dashboard-address 127.0.0.1:8787
    # Shares the compiled engine with the API.
    volumes: ["data:/data"]
    networks: [cluster]
    healthcheck: *dask-health
    depends_on:
      scheduler:
        condition: service_healthy
      api:
        condition: service_healthy

networks:
  database:
    internal: true
  cluster:
    internal: true

volumes:
  data:
  postgres:
