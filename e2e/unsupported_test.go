//go:build e2e && !linux

package e2e

import "testing"

func TestPlatform(t *testing.T) {
	t.Fatal("the end-to-end tests need Linux namespaces to keep the client off the network")
}
