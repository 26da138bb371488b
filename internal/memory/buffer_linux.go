package memory

import "golang.org/x/sys/unix"

const hugePage = 2 << 20

// Buffer returns size bytes that are about to be filled. A large one asks for huge
// pages, since faulting it in 4 KiB at a time costs more than filling it.
func Buffer(size int64) []byte {
	buffer := make([]byte, size)
	if size >= hugePage {
		_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // only advice
	}
	return buffer
}
