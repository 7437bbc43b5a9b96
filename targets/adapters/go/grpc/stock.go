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
)

// Stock follows https://grpc.io/docs/guides/server-graceful-stop: GracefulStop, and Stop on a timer.
func Stock() {
	server := grpc.NewServer()
	server.RegisterService(demo(ticks), nil)

	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	go func() {
		if err := server.Serve(listen()); err != nil {
			log.Fatal(err)
		}
	}()
	<-signalled.Done()
	time.AfterFunc(routes.Timeout, server.Stop)
	server.GracefulStop()
}
