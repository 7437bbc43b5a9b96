package nethttp

import (
	"context"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"adapters/routes"
)

// Stock follows the example of Server.Shutdown in net/http, which has no timeout, and adds SIGTERM.
func Stock() {
	server, handle := app()
	routes.Streams(handle)

	drained := make(chan struct{})
	go func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		<-signals
		if err := server.Shutdown(context.Background()); err != nil {
			log.Print(err)
		}
		close(drained)
	}()
	if err := server.ListenAndServe(); err != http.ErrServerClosed {
		log.Fatal(err)
	}
	<-drained
}
