import asyncio

from mcp.server import MCPServer
from starlette.responses import PlainTextResponse

server = MCPServer("field")


@server.tool()
async def wait() -> str:
    await asyncio.sleep(2)
    return "ok"


@server.custom_route("/", methods=["GET"])
async def index(_request):
    return PlainTextResponse("ok\n")


@server.custom_route("/slow", methods=["GET"])
async def slow(_request):
    await asyncio.sleep(2)
    return PlainTextResponse("ok\n")


@server.custom_route("/hang", methods=["GET"])
async def hang(_request):
    await asyncio.Event().wait()


# This starts uvicorn with its defaults, which have no deadline.
server.run(transport="streamable-http", host="0.0.0.0", port=8000)
