import threading
import time

from flask import Flask

app = Flask(__name__)


@app.get("/")
def index():
    return "ok\n"


@app.get("/slow")
def slow():
    time.sleep(2)
    return "ok\n"


@app.get("/hang")
def hang():
    threading.Event().wait()
