package handoff

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
