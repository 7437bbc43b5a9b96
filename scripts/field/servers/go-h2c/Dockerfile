FROM scratch
COPY server /server
USER 65532
EXPOSE 8080
ENTRYPOINT ["/server"]
