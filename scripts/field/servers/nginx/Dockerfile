FROM gskit-field-base/nginx AS nginx-sigterm
COPY with-backend backend.pl /usr/local/bin/
COPY nginx.conf /etc/nginx/nginx.conf
RUN echo ok >/var/www/html/index.html
ENTRYPOINT ["with-backend"]
EXPOSE 80
CMD ["nginx", "-g", "daemon off;"]

FROM nginx-sigterm AS nginx
STOPSIGNAL SIGQUIT
