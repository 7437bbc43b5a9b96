module server

go 1.26

require golang.org/x/net v0.65.0
