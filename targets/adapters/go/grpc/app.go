package grpc

import (
	"context"
	"log"
	"net"
	"time"

	"adapters/routes"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// demo is written out, since every message is empty and protoc would add a build step.
func demo(ticks grpc.StreamHandler) *grpc.ServiceDesc {
	return &grpc.ServiceDesc{
		ServiceName: "demo.Demo",
		Methods:     []grpc.MethodDesc{{MethodName: "Slow", Handler: slow}, {MethodName: "Hang", Handler: hang}},
		Streams:     []grpc.StreamDesc{{StreamName: "Ticks", Handler: ticks, ServerStreams: true}},
	}
}

func slow(any, context.Context, func(any) error, grpc.UnaryServerInterceptor) (any, error) {
	time.Sleep(time.Second)
	return &emptypb.Empty{}, nil
}

// hang returns only once its call is gone, as a handler that passes its context on does.
func hang(_ any, ctx context.Context, _ func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func ticks(_ any, stream grpc.ServerStream) error {
	for {
		if err := stream.SendMsg(&emptypb.Empty{}); err != nil {
			return err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", routes.Address)
	if err != nil {
		log.Fatal(err)
	}
	return listener
}
