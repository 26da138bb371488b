package supervisor

// adoptOrphans cannot be done here, so a process that has already left the tree is not stopped.
func adoptOrphans() {}
