package grpc

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"adapters/routes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

func Hardened() {
	listener, timeout := listen(), routes.Timeout

	// gskit: http/slow-client
	// GracefulStop and Stop both wait for a client that has not finished its handshake: 120 s by default.
	server := grpc.NewServer(grpc.ConnectionTimeout(time.Second))
	// gskit: end

	// gskit: signal/forwarded http/in-flight http/new-connections signal/second exit/deadline exit/prompt exit/status http2/goaway grpc/drain
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	// gskit: end

	server.RegisterService(demo(func(_ any, stream grpc.ServerStream) error {
		for {
			if err := stream.SendMsg(&emptypb.Empty{}); err != nil {
				return err
			}
			// gskit: grpc/drain
			// GracefulStop waits for streams but does not tell them. In the loop of each endless one:
			select {
			case <-signalled.Done():
				return status.Error(codes.Unavailable, "shutting down")
			case <-time.After(200 * time.Millisecond): // Or whatever it waits for.
			}
			// gskit: end
		}
	}), nil)

	// gskit: signal/forwarded http/in-flight http/new-connections signal/second exit/deadline exit/prompt exit/status http2/goaway grpc/drain
	go func() {
		if err := server.Serve(listener); err != nil {
			log.Fatal(err)
		}
	}()
	<-signalled.Done()
	stop() // From here on, a second signal ends the process.
	// Stop would not do here: GracefulStop goes on waiting for a handler that ignores its context.
	time.AfterFunc(timeout, func() { log.Fatal("shutdown timed out") })
	server.GracefulStop()
	// gskit: end
}
