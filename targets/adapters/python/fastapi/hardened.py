import asyncio
import os
import signal
from contextlib import asynccontextmanager

import uvicorn
from app import PORT, TIMEOUT, router
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

# gskit: signal/second exit/deadline sse/end
closing = asyncio.Event()


@asynccontextmanager
async def lifespan(app):
    # The code after `yield` runs only once every response has ended, so listen for the signal itself.
    loop, stop_uvicorn = asyncio.get_running_loop(), signal.getsignal(signal.SIGTERM)

    def on_sigterm(*args):
        if closing.is_set():
            os._exit(1)  # uvicorn ignores a second SIGTERM.
        loop.call_soon_threadsafe(closing.set)
        # uvicorn's timeout only cancels tasks: threads and cleanup can still hold the exit.
        loop.call_soon_threadsafe(loop.call_later, TIMEOUT + 0.5, os._exit, 1)
        stop_uvicorn(*args)

    signal.signal(signal.SIGTERM, on_sigterm)
    yield


app = FastAPI(lifespan=lifespan)
# gskit: end
app.include_router(router)


@app.get("/events")
async def events():
    # gskit: sse/end
    async def stream():
        yield ": open\n\n"
        await closing.wait()  # Each stream must return once `closing` is set.

    # gskit: end
    return StreamingResponse(stream(), media_type="text/event-stream")


# gskit: signal/forwarded http/in-flight http/new-connections websocket/close-frame exit/deadline exit/prompt exit/status http/upload http/download http/keep-alive http/slow-client
# uvicorn drains by itself when it gets the signal, but with no timeout (in seconds) it waits for ever.
uvicorn.run(app, host="0.0.0.0", port=PORT, timeout_graceful_shutdown=TIMEOUT)
# gskit: end
