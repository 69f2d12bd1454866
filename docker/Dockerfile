# From the repository's root: docker build -f docker/Dockerfile -t brakelight .
# Not Alpine: the data folder's lock is a native module that is built for glibc.
ARG NODE_IMAGE=node:20.20-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
# This installs and builds. The image holds the very files of the npm package, dependencies and all.
RUN npm pack --loglevel=warn && tar -xzf brakelight-*.tgz

FROM ${NODE_IMAGE}
COPY --from=build /src/package /opt/brakelight
RUN ln -s /opt/brakelight/bin/brakelight.js /usr/local/bin/brakelight \
  && install -d -o node -g root -m 0770 /data
# The user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
ENV BRAKELIGHT_HOST=0.0.0.0 BRAKELIGHT_DATA_DIR=/data PORT=3000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=90s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/ready`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["brakelight"]
CMD ["serve"]
