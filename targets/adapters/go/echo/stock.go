package echo

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"adapters/routes"
	"github.com/labstack/echo/v5"
)

// Stock follows https://echo.labstack.com/cookbook/graceful-shutdown/
func Stock() {
	e, handle := app()
	routes.Streams(handle)

	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	config := echo.StartConfig{Address: routes.Address, GracefulTimeout: routes.Timeout}
	if err := config.Start(signalled, e); err != nil {
		log.Print(err)
	}
}
