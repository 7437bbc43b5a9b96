FROM gskit-field-base/python AS app
COPY packages /usr/local/lib/python3.11/dist-packages
WORKDIR /app
COPY app.py .
EXPOSE 8000

FROM app AS gunicorn-sync
CMD ["python3", "-m", "gunicorn", "--bind", "0.0.0.0:8000", "--workers", "1", "app:app"]

FROM app AS gunicorn-gthread
CMD ["python3", "-m", "gunicorn", "--bind", "0.0.0.0:8000", "--workers", "1", "--threads", "8", "app:app"]
