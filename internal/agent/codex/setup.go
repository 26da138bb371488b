package codex

func skillIsOurs(string) bool { return true }
