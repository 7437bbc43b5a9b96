FROM gskit-field-base/python
COPY packages /usr/local/lib/python3.11/dist-packages
WORKDIR /app
COPY app.py .
EXPOSE 8000
CMD ["python3", "app.py"]
