package claude

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
