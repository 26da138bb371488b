package search

import "takeover/internal/testhome"

func init() { testhome.SeedProperties() }
