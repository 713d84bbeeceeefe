FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# What "weir version" prints, since the context has no .git to tell.
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/weir ./cmd/weir && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/weir /weir
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# The admin listener must bind every interface to be reachable at all. Publish its port on loopback only.
ENV WEIR_ADDR=:3000 WEIR_ADMIN_ADDR=:3001 WEIR_DATA_DIR=/data SQLITE_TMPDIR=/data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["/weir"]
CMD ["serve"]
