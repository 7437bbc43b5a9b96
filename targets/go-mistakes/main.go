// A net/http server that shuts down correctly, unless MISTAKE names a classic way not to.
package main

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	closing, beginClosing := context.WithCancel(context.Background())
	app := &app{closing: closing}
	server := &http.Server{
		Addr:    ":" + port,
		Handler: app.routes(),
		// Shutdown waits 5 s for a client that has not sent a whole request head.
		ReadHeaderTimeout: 1500 * time.Millisecond,
	}
	// Shutdown neither interrupts streams nor knows of hijacked connections.
	server.RegisterOnShutdown(beginClosing)

	if mistake == noReadHeaderTimeout {
		server.ReadHeaderTimeout = 0
	}
	if mistake == noHandler {
		log.Fatal(server.ListenAndServe())
	}

	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if mistake == baseContext {
		server.BaseContext = func(net.Listener) context.Context { return signalled }
	}

	stopOnSignal := func() {
		<-signalled.Done()
		if mistake != stopNotCalled {
			stop() // From here on, a second signal ends the process.
		}
		log.Print("shutting down")
		time.Sleep(lameDuck)
		if err := shutDown(signalled, server, app); err != nil {
			log.Fatalf("shutdown: %v", err)
		}
		log.Print("drained")
	}

	switch mistake {
	case mainDoesNotWait:
		go stopOnSignal()
		serve(server)
	case fatalOnClosed:
		go func() { log.Fatal(server.ListenAndServe()) }()
		stopOnSignal()
	default:
		go serve(server)
		stopOnSignal()
	}
}

// serve returns when Shutdown begins, not when it ends.
func serve(server *http.Server) {
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		log.Fatal(err)
	}
}

func shutDown(signalled context.Context, server *http.Server, app *app) error {
	ctx, cancel := drainContext(signalled)
	defer cancel()

	err := server.Shutdown(ctx)
	if mistake == unboundedWaitGroup {
		app.handlers.Wait()
	}
	if err != nil || mistake == websocketsNeverClosed || mistake == websocketsNotAwaited {
		return err
	}
	return app.wait(ctx)
}

func drainContext(signalled context.Context) (context.Context, context.CancelFunc) {
	switch mistake {
	case cancelledContext:
		return context.WithTimeout(signalled, shutdownTimeout)
	case noDeadline:
		return context.WithCancel(context.Background())
	case timeoutEqualsGrace:
		return context.WithTimeout(context.Background(), grace)
	default:
		return context.WithTimeout(context.Background(), shutdownTimeout)
	}
}
