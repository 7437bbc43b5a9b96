FROM gskit-field-base/apache
COPY httpd.conf /etc/apache2/httpd.conf
COPY slow hang /usr/lib/cgi-bin/
RUN echo ok >/var/www/html/index.html
STOPSIGNAL SIGWINCH
EXPOSE 80
CMD ["apache2", "-f", "/etc/apache2/httpd.conf", "-DFOREGROUND"]
