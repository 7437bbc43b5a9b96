// Every Go adapter, in one program so that it is linked once.
package main

import (
	"log"
	"os"
	"strings"

	"adapters/echo"
	"adapters/gin"
	"adapters/grpc"
	"adapters/mcp"
	nethttp "adapters/net-http"
)

var variants = map[string]func(){
	"net-http stock": nethttp.Stock, "net-http hardened": nethttp.Hardened,
	"gin stock": gin.Stock, "gin hardened": gin.Hardened,
	"echo stock": echo.Stock, "echo hardened": echo.Hardened,
	"grpc stock": grpc.Stock, "grpc hardened": grpc.Hardened,
	"mcp stock": mcp.Stock, "mcp hardened": mcp.Hardened,
}

func main() {
	run, ok := variants[strings.Join(os.Args[1:], " ")]
	if !ok {
		log.Fatal("usage: adapter net-http|gin|echo|grpc|mcp stock|hardened")
	}
	run()
}
