FROM python:3.14-slim

WORKDIR /source
COPY requirements.txt .
# PyPI's torch brings gigabytes of CUDA. For a GPU worker, build with another TORCH_INDEX.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch' requirements.txt)" \
    && pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 1000 mediagender \
    && install -d -m 700 -o mediagender /data

USER mediagender
WORKDIR /data
ENV MEDIAGENDER_DATA=/data MEDIAGENDER_CACHE=/data/cache HF_HOME=/data/cache/hub PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["mediagender"]
CMD ["serve", "--host", "0.0.0.0"]
