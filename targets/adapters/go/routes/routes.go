// Package routes holds what every adapter offers. Nothing here knows of a shutdown.
package routes

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
)

var (
	Address = ":" + cmp.Or(os.Getenv("PORT"), "8080")
	Timeout = timeout()
)

func timeout() time.Duration {
	duration, err := time.ParseDuration(cmp.Or(os.Getenv("SHUTDOWN_TIMEOUT_MS"), "3000") + "ms")
	if err != nil {
		log.Fatalf("SHUTDOWN_TIMEOUT_MS: %v", err)
	}
	return duration
}

// Handle adds a route to a framework's router.
type Handle func(method, path string, handler http.HandlerFunc)

// Requests adds the routes of the http protocol.
func Requests(handle Handle) {
	handle("GET", "/", index)
	handle("GET", "/slow", slow)
	handle("GET", "/hang", hang)
	handle("POST", "/upload", upload)
	handle("GET", "/download", download)
}

// Streams adds the stock variants' WebSocket and event stream.
func Streams(handle Handle) {
	handle("GET", "/ws", socket)
	handle("GET", "/events", events)
}

func index(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintln(w, "ok")
}

func slow(w http.ResponseWriter, r *http.Request) {
	time.Sleep(time.Second)
	index(w, r)
}

func hang(http.ResponseWriter, *http.Request) {
	select {}
}

func upload(w http.ResponseWriter, r *http.Request) {
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	index(w, r)
}

var file = make([]byte, 32<<20)

func download(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", strconv.Itoa(len(file)))
	w.Write(file)
}

func socket(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	for err == nil {
		_, _, err = conn.ReadMessage()
	}
}

func events(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	http.NewResponseController(w).Flush()
	<-r.Context().Done()
}
