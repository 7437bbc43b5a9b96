package gin

import (
	"net/http"

	"adapters/routes"
	"github.com/gin-gonic/gin"
)

func app() (*http.Server, routes.Handle) {
	router := gin.Default()
	handle := func(method, path string, handler http.HandlerFunc) {
		router.Handle(method, path, gin.WrapF(handler))
	}
	routes.Requests(handle)
	return &http.Server{Addr: routes.Address, Handler: router.Handler()}, handle
}
