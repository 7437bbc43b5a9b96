import asyncio

from fastapi import FastAPI, WebSocket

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


@app.websocket("/ws")
async def echo(socket: WebSocket):
    await socket.accept()
    async for text in socket.iter_text():
        await socket.send_text(text)
