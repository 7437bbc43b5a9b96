ARG BASE
FROM $BASE
WORKDIR /app
COPY . .
ENV PYTHONPATH=/app/packages
EXPOSE 8080
CMD ["python3", "-m", "uvicorn", "app:app", "--host", "0.0.0.0", "--port", "8080"]
