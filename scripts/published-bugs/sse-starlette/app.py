import asyncio
import itertools

from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route


async def home(request):
    return PlainTextResponse("ok\n")


async def slow(request):
    await asyncio.sleep(2)
    return PlainTextResponse("done\n")


async def events(request):
    async def ticks():
        for tick in itertools.count():
            yield {"data": tick}
            await asyncio.sleep(0.25)

    return EventSourceResponse(ticks())


app = Starlette(routes=[Route("/", home), Route("/slow", slow), Route("/events", events)])
