FROM gskit-field-base/python
WORKDIR /srv
RUN echo ok >index.html
EXPOSE 8000
CMD ["python3", "-m", "http.server"]
