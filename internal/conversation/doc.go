// Package conversation owns what was said and done in a conversation, as events
// that are the same for every agent, and their record on disk.
//
// An agent supplies a Format, whose Reader tells a Recorder what each line of a
// log means. The Recorder pairs calls with results, judges commands, redacts,
// and numbers the events. It keeps no thinking, file contents or whole output.
//
// # Format
//
// NAME is a hash of the conversation's ID that begins with its ShortID. Records
// lie in sixteen folders, named by NAME's first digit, and each folder is a lock.
//
//	N/NAME.head       two lines of JSON: the format's version with the Header,
//	                  then how far the log was read and what is still open there
//	N/NAME.GEN.jsonl  one Event a line, in order
//	N/NAME.forgotten  empty; the conversation is never recorded again
//	forgotten.jsonl   the time, kind and checksum of each event that was erased
//
// Events are appended first, and then the head is replaced. It names the
// generation and the length that count, so a kill loses and repeats nothing, and
// readers need no lock. Erasing or redacting writes the next generation. The
// head also lists the events that a rewind or a later outcome has withdrawn.
package conversation
