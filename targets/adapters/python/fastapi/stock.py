"""uvicorn's own shutdown, with its timeout set."""

import asyncio

import uvicorn
from app import PORT, TIMEOUT, router
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

app = FastAPI()
app.include_router(router)


@app.get("/events")
async def events():
    async def stream():
        yield ": open\n\n"
        await asyncio.Event().wait()

    return StreamingResponse(stream(), media_type="text/event-stream")


uvicorn.run(app, host="0.0.0.0", port=PORT, timeout_graceful_shutdown=TIMEOUT)
