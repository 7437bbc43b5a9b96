FROM scratch AS grpc-go
COPY server /server
USER 65532
EXPOSE 50051
ENTRYPOINT ["/server"]

FROM grpc-go AS grpc-go-stop
ENV VARIANT=stop

FROM grpc-go AS grpc-go-bare
ENV VARIANT=bare
