FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/roost && /opt/roost/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/roost /opt/roost
ENV PATH=/opt/roost/bin:$PATH PYTHONUNBUFFERED=1
# A new volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --user-group --no-create-home roost \
    && install -d -o roost -g roost -m 700 /data
VOLUME /data
USER 10001:10001
EXPOSE 8000
CMD ["roost", "serve", "--host", "0.0.0.0", "--data-dir", "/data"]
