FROM scratch
COPY server /server
COPY --chown=65532 cert.pem key.pem /
USER 65532
EXPOSE 8443
ENTRYPOINT ["/server"]
