FROM python:3.11-slim-bookworm AS build
# npm puts the explorer's graph library into the wheel.
RUN apt-get update && apt-get install -y --no-install-recommends npm
COPY . /source
RUN python -m venv /opt/graphsvc && /opt/graphsvc/bin/pip install --constraint /source/constraints.txt /source

FROM python:3.11-slim-bookworm
RUN apt-get update && apt-get install -y --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home graphsvc \
    && install -d -o graphsvc /vault
COPY --from=build /opt/graphsvc /opt/graphsvc
# The model is kept beside the index, so that it is downloaded once and any --user can write it.
ENV PATH=/opt/graphsvc/bin:$PATH GRAPHSVC_VAULT=/vault HF_HOME=/vault/.graphsvc/huggingface
USER graphsvc
VOLUME /vault
EXPOSE 8420
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8420/healthz')"]
ENTRYPOINT ["graphsvc"]
CMD ["serve", "--host", "0.0.0.0"]
