package nethttp

import (
	"net/http"

	"adapters/routes"
)

// On adds routes to mux, each for its exact path.
func On(mux *http.ServeMux) routes.Handle {
	return func(method, path string, handler http.HandlerFunc) {
		if path == "/" {
			path = "/{$}"
		}
		mux.Handle(method+" "+path, handler)
	}
}

func app() (*http.Server, routes.Handle) {
	mux := http.NewServeMux()
	routes.Requests(On(mux))
	server := &http.Server{Addr: routes.Address, Handler: mux, Protocols: new(http.Protocols)}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	return server, On(mux)
}
