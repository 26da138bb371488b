package handover

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
