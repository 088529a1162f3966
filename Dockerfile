FROM python:3.11-slim AS dependencies
RUN pip install --no-cache-dir 'uv==0.13.*'
ENV UV_PROJECT_ENVIRONMENT=/opt/warroom UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --all-extras --no-install-project

FROM dependencies AS build
COPY README.md ./
COPY migrations migrations
COPY warroom warroom
COPY app app
RUN uv pip install --python /opt/warroom --prefix /project --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /data --create-home warroom
# The dependencies have a layer of their own, so that a change to the code neither installs nor ships them again.
COPY --from=dependencies /opt/warroom /opt/warroom
COPY --from=build /project /opt/warroom
ENV PATH=/opt/warroom/bin:$PATH WARROOM_DATABASE_URL=sqlite:////data/warroom.db NUMBA_CACHE_DIR=/data/compiled
# Any CPU with AVX2 runs this code, and any other compiles its own. Compiling plays some games, so it needs AVX2 too.
RUN if [ "$(uname -m)" = x86_64 ] && grep -qw avx2 /proc/cpuinfo; then \
        NUMBA_CACHE_DIR=/opt/warroom/compiled NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES= \
        python -c "from warroom.warming import warm_up; warm_up(everything=True)"; \
    fi
# Dask's watch over itself takes processor time from the games.
ENV DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED=False DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL=500ms
# Dask would wait five minutes before it gave a silent worker's chunks to the others.
ENV DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL=15s
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["warroom", "serve", "--host", "0.0.0.0"]
