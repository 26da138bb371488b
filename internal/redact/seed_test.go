package redact

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
