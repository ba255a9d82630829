# From the top of the clone: docker build --file deploy/Dockerfile --tag streamjury .

FROM python:3.11.15-slim-bookworm AS base

FROM base AS build
# Further Python packages, such as s3fs.
ARG PIP_PACKAGES=""
WORKDIR /source
COPY . .
RUN python -m venv --without-pip /opt/streamjury \
    && python -m pip --python /opt/streamjury/bin/python install --no-cache-dir \
        --constraint constraints.txt ".[registry]" $PIP_PACKAGES
# Never loaded: the libraries' own tests, and ONNX Runtime's second copy of itself, for C programs.
RUN cd /opt/streamjury/lib/python3*/site-packages \
    && rm -rf numba/tests numpy/*/tests onnxruntime/capi/libonnxruntime.so*

FROM base
# Further Debian packages, such as tesseract-ocr.
ARG APT_PACKAGES=""
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini $APT_PACKAGES \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /tmp streamjury \
    && install --directory --owner streamjury /var/cache/streamjury /models
COPY --from=build /opt/streamjury /opt/streamjury

# numba compiles for the processor that it runs on, so its cache cannot be filled in the build.
ENV PATH=/opt/streamjury/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/streamjury \
    STREAMJURY_METRICS_HOST=0.0.0.0 \
    STREAMJURY_LOG_FORMAT=json
USER 10001
EXPOSE 9464
# Process 1 ignores a signal that it has no handler for, and must reap a killed parser's children.
ENTRYPOINT ["tini", "--", "streamjury"]
CMD ["run"]
