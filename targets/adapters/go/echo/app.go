package echo

import (
	"net/http"

	"adapters/routes"
	"github.com/labstack/echo/v5"
)

func app() (*echo.Echo, routes.Handle) {
	e := echo.New()
	handle := func(method, path string, handler http.HandlerFunc) {
		e.Add(method, path, echo.WrapHandler(handler))
	}
	routes.Requests(handle)
	return e, handle
}
