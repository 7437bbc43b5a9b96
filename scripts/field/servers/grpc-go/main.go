package main

import (
	"context"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/emptypb"
)

var demo = grpc.ServiceDesc{
	ServiceName: "demo.Demo",
	Methods:     []grpc.MethodDesc{{MethodName: "Slow", Handler: slow}},
	Streams:     []grpc.StreamDesc{{StreamName: "Ticks", Handler: ticks, ServerStreams: true}},
	Metadata:    "demo.proto",
}

func slow(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
	if err := decode(&emptypb.Empty{}); err != nil {
		return nil, err
	}
	time.Sleep(2 * time.Second)
	return &emptypb.Empty{}, nil
}

func ticks(_ any, stream grpc.ServerStream) error {
	if err := stream.RecvMsg(&emptypb.Empty{}); err != nil {
		return err
	}
	for {
		if err := stream.SendMsg(&emptypb.Empty{}); err != nil {
			return err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// Reflection can only describe a service whose file is registered, which generated code would do.
func describeDemo() error {
	empty := proto.String(".google.protobuf.Empty")
	file, err := protodesc.NewFile(&descriptorpb.FileDescriptorProto{
		Name:       proto.String("demo.proto"),
		Package:    proto.String("demo"),
		Syntax:     proto.String("proto3"),
		Dependency: []string{"google/protobuf/empty.proto"},
		Service: []*descriptorpb.ServiceDescriptorProto{{
			Name: proto.String("Demo"),
			Method: []*descriptorpb.MethodDescriptorProto{
				{Name: proto.String("Slow"), InputType: empty, OutputType: empty},
				{Name: proto.String("Ticks"), InputType: empty, OutputType: empty, ServerStreaming: proto.Bool(true)},
			},
		}},
	}, protoregistry.GlobalFiles)
	if err != nil {
		return err
	}
	return protoregistry.GlobalFiles.RegisterFile(file)
}

func main() {
	variant := os.Getenv("VARIANT")
	server := grpc.NewServer()
	server.RegisterService(&demo, nil)
	status := health.NewServer()
	if variant != "bare" {
		if err := describeDemo(); err != nil {
			log.Fatal(err)
		}
		grpc_health_v1.RegisterHealthServer(server, status)
		reflection.Register(server)
	}

	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	listener, err := net.Listen("tcp", ":50051")
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		if err := server.Serve(listener); err != nil {
			log.Fatal(err)
		}
	}()

	<-signalled.Done()
	stop() // so that a second signal ends the process
	switch variant {
	case "stop":
		server.Stop()
	case "bare":
		server.GracefulStop()
	default:
		status.Shutdown()
		time.AfterFunc(4*time.Second, server.Stop)
		server.GracefulStop()
	}
}
