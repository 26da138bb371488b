package supervisor

import "golang.org/x/sys/unix"

// adoptOrphans keeps a process whose parent has ended inside our tree.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }
