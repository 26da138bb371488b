package control

import (
	"errors"
	"net"
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

// TestMain puts loopback in the place of Unix sockets where there are none. The socket's file then holds the address.
func TestMain(m *testing.M) {
	if _, err := net.Dial("unix", "absent"); errors.Is(err, windows.WSAEAFNOSUPPORT) {
		listenOnSocket = func(path string) (net.Listener, error) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return nil, err
			}
			return listener, os.WriteFile(path, []byte(listener.Addr().String()), 0o600)
		}
		dialSocket = func(path string) (net.Conn, error) {
			address, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			return net.Dial("tcp", string(address))
		}
	}
	m.Run()
}
