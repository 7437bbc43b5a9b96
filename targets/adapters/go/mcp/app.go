package mcp

import (
	"context"
	"net/http"

	nethttp "adapters/net-http"
	"adapters/routes"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func app() (*mcp.Server, *http.ServeMux) {
	server := mcp.NewServer(&mcp.Implementation{Name: "adapter", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "ping"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "pong"}}}, nil, nil
	})
	mux := http.NewServeMux()
	routes.Requests(nethttp.On(mux))
	return server, mux
}

// endpoint offers both kinds of stream. The SDK has sessions or the 2026-07-28 protocol, but not both in one handler.
func endpoint(server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	sessions := mcp.NewStreamableHTTPHandler(get, nil)
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28" {
			stateless.ServeHTTP(w, r)
		} else {
			sessions.ServeHTTP(w, r)
		}
	})
}
