FROM gskit-field-base/puma
WORKDIR /app
COPY config.ru .
EXPOSE 9292
CMD ["puma", "--environment", "production"]
