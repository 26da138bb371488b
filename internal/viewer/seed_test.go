package viewer

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
