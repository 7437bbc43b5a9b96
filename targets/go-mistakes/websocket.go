package main

import (
	"bufio"
	"crypto/sha1"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	handshakeGUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
	opcodeClose   = 0x8
	// closeGoingAway is a whole Close frame, with code 1001.
	closeGoingAway = "\x88\x02\x03\xe9"
)

// websocket speaks just enough of RFC 6455 to open and to close. It discards messages and pings.
func (a *app) websocket(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Sec-WebSocket-Key")
	if key == "" {
		http.Error(w, "expected a WebSocket handshake", http.StatusBadRequest)
		return
	}
	conn, buffered, err := w.(http.Hijacker).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer conn.Close()

	accept := sha1.Sum([]byte(key + handshakeGUID))
	fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"+
		"Sec-WebSocket-Accept: %s\r\n\r\n", base64.StdEncoding.EncodeToString(accept[:]))

	var once sync.Once
	sendClose := func() {
		once.Do(func() {
			// A peer that never answers must not hold up the exit.
			conn.SetDeadline(time.Now().Add(time.Second))
			io.WriteString(conn, closeGoingAway)
		})
	}
	if mistake != websocketsNeverClosed {
		go func() {
			select {
			case <-a.closing.Done():
				sendClose()
			case <-r.Context().Done():
			}
		}()
	}

	for {
		opcode, err := skipFrame(buffered.Reader)
		if err != nil {
			return
		}
		if opcode == opcodeClose {
			sendClose()
			return
		}
	}
}

func skipFrame(r *bufio.Reader) (opcode byte, err error) {
	var head [2]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, err
	}
	length := int64(head[1] & 0x7f)
	switch length {
	case 126:
		var short uint16
		err = binary.Read(r, binary.BigEndian, &short)
		length = int64(short)
	case 127:
		err = binary.Read(r, binary.BigEndian, &length)
	}
	if err != nil {
		return 0, err
	}
	const maskSize = 4 // Clients mask every frame.
	_, err = io.CopyN(io.Discard, r, maskSize+length)
	return head[0] & 0x0f, err
}
