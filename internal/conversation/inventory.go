package conversation

import (
	"os"
	"path/filepath"
	"strings"
)

// Knows reports whether the store has a conversation's record, or was told to forget it.
func (s Store) Knows(id string) bool {
	_, err := os.Stat(string(s.files(id)) + headSuffix)
	return err == nil || s.files(id).forgotten()
}

// ByShortID returns the header of the record with that whole ShortID.
func (s Store) ByShortID(short string) (Header, bool) {
	for _, header := range s.Resolve(short) {
		if ShortID(header.ID) == short {
			return header, true
		}
	}
	return Header{}, false
}

// ShortIDs lists the records without opening any.
func (s Store) ShortIDs() []string {
	var ids []string
	folders, _ := os.ReadDir(s.Dir)
	for _, folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(s.Dir, folder.Name())) // a file holds none
		for _, entry := range entries {
			if name, isHead := strings.CutSuffix(entry.Name(), headSuffix); isHead && len(name) == len(fileName("")) {
				ids = append(ids, name[:len(ShortID(""))])
			}
		}
	}
	return ids
}
