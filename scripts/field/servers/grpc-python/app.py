import signal
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf.empty_pb2 import Empty
from grpc_health.v1 import health, health_pb2_grpc


def slow(_request, _context):
    time.sleep(2)
    return Empty()


def ticks(_request, context):
    while context.is_active():
        yield Empty()
        time.sleep(0.2)


codec = {"request_deserializer": Empty.FromString, "response_serializer": Empty.SerializeToString}
methods = {
    "Slow": grpc.unary_unary_rpc_method_handler(slow, **codec),
    "Ticks": grpc.unary_stream_rpc_method_handler(ticks, **codec),
}
# Each open call holds a thread.
server = grpc.server(ThreadPoolExecutor(64), [grpc.method_handlers_generic_handler("demo.Demo", methods)])
health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), server)
server.add_insecure_port("0.0.0.0:50051")

signal.signal(signal.SIGTERM, lambda *_: server.stop(4).wait())
server.start()
server.wait_for_termination()
