package hook

import "os"

func isReadable(*os.File) bool { return false }
