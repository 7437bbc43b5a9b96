package echo

import (
	"net/http"

	nethttp "adapters/net-http"
	"adapters/routes"
)

func Hardened() {
	e, handle := app()
	address := routes.Address
	// gskit: signal/forwarded http/in-flight http/new-connections websocket/close-frame signal/second exit/deadline exit/prompt exit/status http/upload http/download http/keep-alive http/slow-client sse/end
	server := &http.Server{Addr: address, Handler: e} // In place of e.Start or StartConfig.
	// gskit: end
	nethttp.Serve(server, handle)
}
