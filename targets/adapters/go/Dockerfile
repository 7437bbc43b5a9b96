ARG GO_BASE=golang:1.26
FROM ${GO_BASE} AS build
WORKDIR /src
COPY . .
RUN [ -f out/adapter ] || CGO_ENABLED=0 go build -tags nomsgpack -o out/adapter .

FROM scratch
COPY --from=build /src/out/adapter /adapter
EXPOSE 8080
ENTRYPOINT ["/adapter"]
