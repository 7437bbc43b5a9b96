package gin

import (
	"context"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"adapters/routes"
)

// Stock follows https://gin-gonic.com/en/docs/server-config/graceful-restart-or-stop
func Stock() {
	server, handle := app()
	routes.Streams(handle)
	go func() {
		if err := server.ListenAndServe(); err != http.ErrServerClosed {
			log.Fatal(err)
		}
	}()

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	<-signals
	ctx, cancel := context.WithTimeout(context.Background(), routes.Timeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		log.Print(err)
	}
}
