FROM scratch
COPY server /server
USER 65532
ENTRYPOINT ["/server"]
