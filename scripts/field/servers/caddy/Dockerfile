FROM gskit-field-base/caddy
COPY with-backend backend.pl /usr/local/bin/
COPY Caddyfile /etc/caddy/Caddyfile
ENTRYPOINT ["with-backend"]
# The official image's ports, of which only the first is served.
EXPOSE 80 443 443/udp 2019
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile", "--adapter", "caddyfile"]
