//go:build !linux && !darwin

package source

import "os"

func peerProcess(*os.File) int { return 0 }
