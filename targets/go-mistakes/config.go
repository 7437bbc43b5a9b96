package main

import (
	"log"
	"os"
	"time"
)

const (
	noHandler             = "no-handler"
	cancelledContext      = "cancelled-context"
	fatalOnClosed         = "fatal-on-closed"
	mainDoesNotWait       = "main-does-not-wait"
	noDeadline            = "no-deadline"
	stopNotCalled         = "stop-not-called"
	websocketsNeverClosed = "websockets-never-closed"
	websocketsNotAwaited  = "websockets-not-awaited"
	endlessSSE            = "endless-sse"
	baseContext           = "base-context"
	unboundedWaitGroup    = "unbounded-waitgroup"
	timeoutEqualsGrace    = "timeout-equals-grace"
	noReadHeaderTimeout   = "no-read-header-timeout"
)

var mistakes = []string{
	noHandler, cancelledContext, fatalOnClosed, mainDoesNotWait, noDeadline, stopNotCalled,
	websocketsNeverClosed, websocketsNotAwaited, endlessSSE, baseContext, unboundedWaitGroup,
	timeoutEqualsGrace, noReadHeaderTimeout,
}

var (
	mistake         = mistakeFromEnv()
	port            = env("PORT", "8080")
	shutdownTimeout = durationFromEnv("SHUTDOWN_TIMEOUT", "3s")
	lameDuck        = durationFromEnv("LAME_DUCK", "0")
	grace           = durationFromEnv("GRACE", "10s")
)

// A misspelt mistake must not quietly run the correct form.
func mistakeFromEnv() string {
	name := os.Getenv("MISTAKE")
	for _, known := range append(mistakes, "") {
		if name == known {
			return name
		}
	}
	log.Fatalf("MISTAKE: %q is not one of %v", name, mistakes)
	return ""
}

func env(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func durationFromEnv(name, fallback string) time.Duration {
	duration, err := time.ParseDuration(env(name, fallback))
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	return duration
}
