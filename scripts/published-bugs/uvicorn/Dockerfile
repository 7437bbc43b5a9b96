ARG BASE
FROM $BASE AS uvicorn
WORKDIR /app
COPY . .
ENV PYTHONPATH=/app/packages
EXPOSE 8080
CMD ["python3", "-m", "uvicorn", "app:app", "--host", "0.0.0.0", "--port", "8080"]

FROM uvicorn AS uvicorn-workers
CMD ["python3", "-m", "uvicorn", "app:app", "--host", "0.0.0.0", "--port", "8080", "--workers", "2"]
