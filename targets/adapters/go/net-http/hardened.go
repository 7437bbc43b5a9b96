package nethttp

import (
	"context"
	"log"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"adapters/routes"
	"github.com/gorilla/websocket"
)

func Hardened() {
	Serve(app())
}

// Serve is the hardened form of any framework that is an http.Handler.
func Serve(server *http.Server, handle routes.Handle) {
	timeout := routes.Timeout

	// gskit: http/slow-client
	// Shutdown waits 5 s for a client that has not sent a whole request head.
	server.ReadHeaderTimeout = 1500 * time.Millisecond
	// gskit: end

	// gskit: websocket/close-frame sse/end
	// Shutdown neither interrupts streams nor knows of WebSockets, so tell them.
	closing, beginClosing := context.WithCancel(context.Background())
	server.RegisterOnShutdown(beginClosing)
	// gskit: end

	handle("GET", "/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		http.NewResponseController(w).Flush()
		// gskit: sse/end
		// In each stream's handler, return when either is done:
		select {
		case <-closing.Done():
		case <-r.Context().Done():
		}
		// gskit: end
	})

	// gskit: websocket/close-frame
	var sockets sync.WaitGroup
	serveSocket := func(w http.ResponseWriter, r *http.Request) {
		sockets.Add(1) // Before the upgrade, while Shutdown still waits for this request.
		defer sockets.Done()
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil) // gorilla/websocket
		if err != nil {
			return
		}
		defer conn.Close()
		defer context.AfterFunc(closing, func() {
			limit := time.Now().Add(time.Second) // For a peer that never answers.
			conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, ""), limit)
			conn.NetConn().SetReadDeadline(limit)
		})()
		for err == nil {
			_, _, err = conn.ReadMessage()
		}
	}
	// gskit: end
	handle("GET", "/ws", serveSocket)

	// gskit: signal/forwarded http/in-flight http/new-connections signal/second exit/deadline exit/prompt exit/status http/upload http/download http/keep-alive http2/goaway
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	go func() {
		// This returns when Shutdown begins, not when it ends.
		if err := server.ListenAndServe(); err != http.ErrServerClosed {
			log.Fatal(err)
		}
	}()
	<-signalled.Done()
	stop() // From here on, a second signal ends the process.
	time.AfterFunc(timeout, func() { log.Fatal("shutdown timed out") })
	server.Shutdown(context.Background())
	// gskit: end
	// gskit: websocket/close-frame
	sockets.Wait() // After server.Shutdown, and under the same timeout.
	// gskit: end
}
