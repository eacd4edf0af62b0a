# One image for all four services. From the repository's root:
#   docker build -f deploy/Dockerfile -t shoplore .

FROM python:3.12-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/shoplore
WORKDIR /source
COPY requirements/run.txt requirements/
RUN /opt/shoplore/bin/pip install --require-hashes --requirement requirements/run.txt
COPY . .
RUN /opt/shoplore/bin/pip install --no-deps .

FROM python:3.12-slim
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin shoplore
COPY --from=build /opt/shoplore /opt/shoplore
ENV PATH=/opt/shoplore/bin:$PATH PYTHONUNBUFFERED=1 SHOPLORE_HOST=0.0.0.0 SHOPLORE_PORT=8080
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"SHOPLORE_PORT\"]}/readyz')"]
ENTRYPOINT ["shoplore"]
CMD ["serve", "gateway"]
