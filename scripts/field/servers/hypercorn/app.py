import asyncio

from fastapi import FastAPI

app = FastAPI()


@app.get("/")
async def index():
    return "ok"


@app.get("/slow")
async def slow():
    await asyncio.sleep(2)
    return "ok"


@app.get("/hang")
async def hang():
    await asyncio.Event().wait()
