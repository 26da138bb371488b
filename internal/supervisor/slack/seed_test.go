package slack

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
