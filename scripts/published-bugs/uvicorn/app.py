import asyncio

from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute


async def home(request):
    return PlainTextResponse("ok\n")


async def slow(request):
    await asyncio.sleep(2)
    return PlainTextResponse("done\n")


async def hang(request):
    await asyncio.Event().wait()


async def echo(websocket):
    await websocket.accept()
    async for message in websocket.iter_text():
        await websocket.send_text(message)


app = Starlette(
    routes=[Route("/", home), Route("/slow", slow), Route("/hang", hang), WebSocketRoute("/ws", echo)],
)
