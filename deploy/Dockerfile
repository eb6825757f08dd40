# docker build --file deploy/Dockerfile --target cpu --tag sketsa:0.1.0 .    The other targets are cuda and train.
FROM python:3.11-slim-bookworm AS source
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /src
COPY . .

FROM source AS cpu-packages
RUN deploy/install.sh cpu /opt/sketsa/venv

FROM source AS cuda-packages
RUN deploy/install.sh cuda /opt/sketsa/venv

FROM source AS train-packages
RUN deploy/install.sh train /opt/sketsa/venv

FROM python:3.11-slim-bookworm AS runtime
# A volume mounted at /registry takes this folder's owner.
RUN useradd --uid 10001 --no-log-init --home-dir /tmp sketsa && install --directory --owner sketsa /registry
# Only /tmp need be writable.
ENV PATH=/opt/sketsa/venv/bin:$PATH HOME=/tmp PYTHONUNBUFFERED=1
USER 10001
WORKDIR /tmp
ENTRYPOINT ["sketsa"]

FROM runtime AS train
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=train-packages /opt/sketsa /opt/sketsa
COPY configs /opt/sketsa/configs

# CUDA and cuDNN come as Python packages. The driver comes from NVIDIA's container runtime.
FROM runtime AS cuda
ENV SKETSA_RUNTIME=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=cuda-packages /opt/sketsa /opt/sketsa

FROM runtime AS cpu
COPY --from=cpu-packages /opt/sketsa /opt/sketsa
