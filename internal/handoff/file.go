package handoff

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
)

// A record's file is three lines and then the conversation, byte for byte:
//
//	takeover-handoff VERSION CRC32-OF-THE-REST
//	the head, as JSON
//	the comments, as JSON
const (
	recordMagic   = "takeover-handoff"
	recordVersion = "1"
	recordSuffix  = ".handoff"
)

// head is all that the index knows of a record. Its order comes from the
// store's counter, because clocks get set back.
type head struct {
	Info
	Size        int `json:"size"`     // of the conversation, whatever the caller claimed
	Position    int `json:"position"` // the counter when the key was first saved: the order of lists
	Saved       int `json:"saved"`    // the counter at the last save: the order of eviction
	LastComment int `json:"last_comment,omitempty"`
	Edits       int `json:"edits,omitempty"` // appends and changes to comments
	// Displaces names the records that leave the store as this one enters. If its
	// writer is killed in between, the next one finishes the job.
	Displaces []displacement `json:"displaces,omitempty"`
}

type displacement struct {
	Key    string `json:"key"`
	Saved  int    `json:"saved"`
	Reason Reason `json:"reason"`
}

type record struct {
	head
	comments     []Comment
	conversation string
}

func (r *record) setConversation(conversation string) {
	r.conversation = conversation
	r.Size, r.ConversationBytes = len(conversation), len(conversation)
	r.MessageCount = len(messageStarts(conversation))
}

// fileName is safe on every system, for any key: the hash tells apart keys that
// differ in case, and keeps "con" and "nul" from being the names Windows reserves.
func fileName(key string) string {
	const readableLength = 48
	readable := strings.ToLower(key[:min(len(key), readableLength)])
	if strings.Trim(readable, keyCharacters) != "" {
		readable = ""
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-%x%s", readable, sum[:10], recordSuffix)
}

func firstLine(checksum uint32) string {
	return fmt.Sprintf("%s %s %08x\n", recordMagic, recordVersion, checksum)
}

func appendLine(data []byte, v any) []byte {
	buffer := bytes.NewBuffer(data)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // our own types always encode
	return buffer.Bytes()
}

// JSON encodes one of this package's types, on one line and with <, > and & as they are.
func JSON(v any) []byte { return bytes.TrimSpace(appendLine(nil, v)) }

func (r *record) encode() ([]byte, error) {
	r.CommentCount = len(r.comments)
	data := append(make([]byte, 0, len(r.conversation)+4096), firstLine(0)...)
	start := len(data)
	data = appendLine(appendLine(data, &r.head), append([]Comment{}, r.comments...))
	if err := within("handoff", len(data), maxMetadataBytes, "bytes of comments and other details", ""); err != nil {
		return nil, err
	}
	data = append(data, r.conversation...)
	copy(data, firstLine(crc32.ChecksumIEEE(data[start:])))
	return data, nil
}

// decodeHead reads the first two lines.
func decodeHead(first, second []byte) (h head, err error) {
	fields := strings.Fields(string(first[:min(len(first), 64)]))
	if len(fields) < 2 || fields[0] != recordMagic {
		return h, errors.New("it does not begin like a handoff")
	}
	if fields[1] != recordVersion {
		return h, fmt.Errorf("its format is version %q, which needs a newer takeover", fields[1])
	}
	if json.Unmarshal(second, &h) != nil || h.Key == "" {
		return h, errors.New("its first lines are damaged")
	}
	return h, nil
}

// recordParts are the lines of a record's file, and what follows them.
type recordParts struct{ first, head, comments, conversation []byte }

// splitRecord also reports whether the file has the checksum that its first line promises.
func splitRecord(data []byte) (p recordParts, whole bool) {
	newline := []byte{'\n'}
	var checked, rest []byte
	p.first, checked, _ = bytes.Cut(data, newline)
	p.head, rest, _ = bytes.Cut(checked, newline)
	p.comments, p.conversation, _ = bytes.Cut(rest, newline)
	return p, bytes.HasPrefix(data, []byte(firstLine(crc32.ChecksumIEEE(checked))))
}

func decodeRecord(data []byte) (*record, error) {
	parts, whole := splitRecord(data)
	h, err := decodeHead(parts.first, parts.head)
	if err != nil {
		return nil, err
	}
	r := &record{head: h, conversation: string(parts.conversation)}
	if !whole || json.Unmarshal(parts.comments, &r.comments) != nil {
		return nil, errors.New("it was cut short or changed after it was saved")
	}
	return r, nil
}

func readRecord(path string) (*record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := decodeRecord(data)
	if err != nil {
		return nil, &damagedError{path, err.Error()}
	}
	return r, nil
}

// readHead does not read the conversation, and so does not check it.
func readHead(path string) (head, error) {
	file, err := os.Open(path)
	if err != nil {
		return head{}, err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewReaderSize(io.LimitReader(file, maxMetadataBytes), 1024)
	first, _ := lines.ReadBytes('\n')
	second, _ := lines.ReadBytes('\n')
	h, err := decodeHead(first, second)
	if err != nil {
		return head{}, &damagedError{path, err.Error()}
	}
	return h, nil
}
