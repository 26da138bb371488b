//go:build !linux && !darwin

package claude

import "os"

func peerProcess(*os.File) int { return 0 }
