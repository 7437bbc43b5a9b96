"""What both variants offer. Nothing here knows of a shutdown."""

import asyncio
import os

from fastapi import APIRouter, Request, Response, WebSocket

PORT = int(os.environ.get("PORT", 8080))
TIMEOUT = int(os.environ.get("SHUTDOWN_TIMEOUT_MS", 3000)) / 1000

router = APIRouter()


@router.get("/")
async def index():
    return "ok"


@router.get("/slow")
async def slow():
    await asyncio.sleep(1)
    return "ok"


@router.get("/hang")
async def hang():
    await asyncio.Event().wait()


@router.post("/upload")
async def upload(request: Request):
    await request.body()
    return "ok"


@router.get("/download")
async def download():
    return Response(bytes(32 << 20))


@router.websocket("/ws")
async def socket(websocket: WebSocket):
    await websocket.accept()
    while (await websocket.receive())["type"] != "websocket.disconnect":
        pass
