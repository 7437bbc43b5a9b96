package gin

import nethttp "adapters/net-http"

// Hardened needs nothing of Gin's own: the router is the Handler of an http.Server.
func Hardened() {
	nethttp.Serve(app())
}
