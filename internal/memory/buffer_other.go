//go:build !linux

package memory

// Buffer returns size bytes that are about to be filled.
func Buffer(size int64) []byte { return make([]byte, size) }
