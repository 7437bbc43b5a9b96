FROM gskit-field-base/haproxy
COPY haproxy.cfg app.lua /etc/haproxy/
USER haproxy
STOPSIGNAL SIGUSR1
EXPOSE 8080
# The official image's entrypoint adds -W -db.
CMD ["haproxy", "-W", "-db", "-f", "/etc/haproxy/haproxy.cfg"]
