package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

type app struct {
	// closing is cancelled when Shutdown begins.
	closing context.Context
	// handlers counts running handlers, including those that hijacked their connection.
	handlers sync.WaitGroup
}

func (a *app) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", home)
	mux.HandleFunc("/slow", slow)
	mux.HandleFunc("/hang", hang)
	mux.HandleFunc("/upload", upload)
	mux.HandleFunc("/download", download)
	mux.HandleFunc("/events", a.events)
	mux.HandleFunc("/ws", a.websocket)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.handlers.Add(1)
		defer a.handlers.Done()
		mux.ServeHTTP(w, r)
	})
}

// wait returns once every handler has, or ctx is done.
func (a *app) wait(ctx context.Context) error {
	done := make(chan struct{})
	go func() {
		a.handlers.Wait()
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func home(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintln(w, "ok")
}

// slow stands for a database write, which fails when its context is cancelled.
func slow(w http.ResponseWriter, r *http.Request) {
	select {
	case <-time.After(2 * time.Second):
		fmt.Fprintln(w, "done")
	case <-r.Context().Done():
		http.Error(w, r.Context().Err().Error(), http.StatusInternalServerError)
	}
}

func hang(w http.ResponseWriter, r *http.Request) {
	<-r.Context().Done()
	http.Error(w, r.Context().Err().Error(), http.StatusInternalServerError)
}

func upload(w http.ResponseWriter, r *http.Request) {
	size, err := io.Copy(io.Discard, r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	fmt.Fprintln(w, size)
}

func download(w http.ResponseWriter, _ *http.Request) {
	body := make([]byte, 32<<20)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Write(body)
}

func (a *app) events(w http.ResponseWriter, r *http.Request) {
	closing := a.closing.Done()
	if mistake == endlessSSE {
		closing = nil
	}
	w.Header().Set("Content-Type", "text/event-stream")
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()

	for tick := 0; ; tick++ {
		fmt.Fprintf(w, "data: %d\n\n", tick)
		w.(http.Flusher).Flush()
		select {
		case <-ticker.C:
		case <-closing:
			return
		case <-r.Context().Done():
			return
		}
	}
}
