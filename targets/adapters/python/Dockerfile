ARG PYTHON_BASE=python:3.11-slim
FROM ${PYTHON_BASE}
WORKDIR /src
COPY . .
RUN [ -d packages ] || python3 -m pip install --no-cache-dir --target packages -r requirements.txt
ENV PYTHONPATH=/src/packages
WORKDIR /src/fastapi
# Compiles what each start imports.
RUN python3 -c "import app, uvicorn; uvicorn.Config(app.router).load()"
EXPOSE 8080
