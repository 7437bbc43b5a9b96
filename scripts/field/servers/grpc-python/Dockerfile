# The grpcio wheel needs the C++ runtime.
FROM gskit-field-base/python-cpp
COPY packages /usr/local/lib/python3.11/dist-packages
WORKDIR /app
COPY app.py .
EXPOSE 50051
CMD ["python3", "app.py"]
