FROM gskit-field-base/nginx
COPY with-backend backend.pl /usr/local/bin/
COPY nginx.conf cert.pem key.pem /etc/nginx/
RUN echo ok >/var/www/html/index.html
ENTRYPOINT ["with-backend"]
EXPOSE 443
STOPSIGNAL SIGQUIT
CMD ["nginx", "-g", "daemon off;"]
