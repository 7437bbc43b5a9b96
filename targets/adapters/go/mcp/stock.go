package mcp

import (
	"context"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"adapters/routes"
)

// Stock follows the SDK's examples/server/distributed, and adds SIGTERM. Its docs say nothing of shutdown.
func Stock() {
	mcpServer, mux := app()
	mux.Handle("/", endpoint(mcpServer))
	server := &http.Server{Addr: routes.Address, Handler: mux}

	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	go func() {
		if err := server.ListenAndServe(); err != http.ErrServerClosed {
			log.Fatal(err)
		}
	}()
	<-signalled.Done()
	stop()
	ctx, cancel := context.WithTimeout(context.Background(), routes.Timeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		log.Fatal(err)
	}
}
