package mcp

import (
	"context"
	"net/http"

	nethttp "adapters/net-http"
	"adapters/routes"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func Hardened() {
	mcpServer, mux := app()
	handler := endpoint(mcpServer)
	server := &http.Server{Addr: routes.Address, Handler: mux}

	// gskit: mcp/end
	// Shutdown waits for streams. End GET streams and subscriptions, and let tool calls finish.
	closing, beginClosing := context.WithCancel(context.Background())
	server.RegisterOnShutdown(beginClosing)
	untilClosing := func(parent context.Context) context.Context {
		ctx, cancel := context.WithCancel(parent)
		stop := context.AfterFunc(closing, cancel)
		context.AfterFunc(ctx, func() { stop() })
		return ctx
	}
	mcpServer.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "subscriptions/listen" {
				ctx = untilClosing(ctx)
			}
			return next(ctx, method, request)
		}
	})
	serveMCP := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			r = r.WithContext(untilClosing(r.Context()))
		}
		handler.ServeHTTP(w, r) // The StreamableHTTPHandler.
	}
	// gskit: end
	mux.HandleFunc("/", serveMCP)
	nethttp.Serve(server, func(string, string, http.HandlerFunc) {}) // With no /ws or /events.
}
