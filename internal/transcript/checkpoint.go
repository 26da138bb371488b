package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
)

// checkpointVersion changes whenever a collector's fields or their meaning do.
const checkpointVersion = 1

// fingerprintSize is how much of the log's start, and of what precedes the
// offset, must be unchanged for a checkpoint to apply.
const fingerprintSize = 1024

// save returns a header line and the collector as JSON. The collector must be clean.
func (c *collector) save(log *logFile) ([]byte, error) {
	body, err := json.Marshal(c)
	if err != nil {
		return nil, fmt.Errorf("saving the place in the transcript: %w", err)
	}
	return append([]byte(header(body, log, c.Offset)+"\n"), body...), nil
}

// restore returns a new collector unless checkpoint is sound and belongs to log.
func restore(checkpoint []byte, log *logFile) *collector {
	head, body, _ := bytes.Cut(checkpoint, []byte("\n"))
	c := &collector{}
	if json.Unmarshal(body, c) != nil || c.Offset < 0 || c.Offset > log.size || string(head) != header(body, log, c.Offset) {
		return &collector{}
	}
	c.cleaned = true
	return c
}

func header(body []byte, log *logFile, offset int64) string {
	sum := fnv.New64a()
	buf := make([]byte, min(offset, fingerprintSize))
	sum.Write(body)
	sum.Write(log.read(buf, 0))
	sum.Write(log.read(buf, offset-int64(len(buf))))
	return fmt.Sprintf("takeover checkpoint %d %016x", checkpointVersion, sum.Sum64())
}

func longHash(data []byte) uint64 {
	sum := fnv.New64a()
	sum.Write(data)
	return sum.Sum64()
}

// hash lets text be compared with later text after redaction has changed it.
// It is too short to give a secret away.
func hash[T string | []byte](s T) uint32 {
	h := uint32(2166136261)
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}
