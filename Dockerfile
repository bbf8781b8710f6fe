# Only BuildKit sets BUILDPLATFORM and TARGETARCH. Without them, this builds for the present machine.
FROM --platform=${BUILDPLATFORM:-linux} golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -funcalign=16 -X github.com/mcsteward/mcsteward/internal/version.release=$VERSION" \
    -o /mcsteward ./cmd/mcsteward

FROM eclipse-temurin:25-jre
COPY --from=build /mcsteward /usr/local/bin/mcsteward
RUN install -d -o 1000 -g 1000 /data
USER 1000:1000
WORKDIR /data
VOLUME /data
ENV MCSTEWARD_FIRST_BIND_ADDRESS=0.0.0.0
# The game, and the MCP endpoint.
EXPOSE 25565 8765
HEALTHCHECK --start-period=15m CMD ["mcsteward", "status"]
# Give the container four minutes to stop (--stop-timeout 240); Docker's ten seconds cut a save short.
ENTRYPOINT ["mcsteward"]
CMD ["run"]
