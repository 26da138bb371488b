package brief

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
