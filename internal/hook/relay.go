package hook

// relay passes an event to the `takeover run` above this process, if there is one.
func relay(Input, *Output) error { return nil }
