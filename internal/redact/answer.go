package redact

// Version is raised whenever the rules change, so that what was stored under
// older rules can be redacted again.
const Version = 1

// Answer is Text for a message that follows question.
func Answer(question, answer string) (clean string, secrets int) {
	return Text(answer)
}
