package handover

import "strings"

// landmark is a fence or a possible header: all that decides where entries begin.
type landmark struct {
	offset   int
	fence    fence
	header   *header
	conflict bool
}

// scanner finds the landmarks of a text in one pass, keeping only those that were peeked at.
type scanner struct {
	text   string
	offset int
	count  int
	peeked []landmark
}

func (s *scanner) next() (mark landmark, ok bool) {
	if len(s.peeked) == 0 {
		return s.scan()
	}
	mark, s.peeked = s.peeked[0], s.peeked[1:]
	return mark, true
}

// peek returns up to n of the landmarks that next will return.
func (s *scanner) peek(n int) []landmark {
	for len(s.peeked) < n {
		mark, ok := s.scan()
		if !ok {
			break
		}
		s.peeked = append(s.peeked, mark)
	}
	return s.peeked
}

func (s *scanner) scan() (landmark, bool) {
	for s.offset+len("---") <= len(s.text) && s.count < maxLandmarks {
		start, rest := s.offset, s.text[s.offset:]
		if end := strings.IndexByte(rest, '\n'); end >= 0 {
			s.offset += end + 1
		} else {
			s.offset = len(s.text)
		}
		if !couldBeLandmark(rest) {
			continue
		}
		if mark, ok := landmarkAt(s.text, start); ok {
			if s.count++; mark.header != nil {
				s.offset = mark.header.bodyStart
			}
			return mark, true
		} else if mark.header != nil && mark.header.readKeys > 0 {
			s.count++ // it was decoded, so it counts towards the limit
		}
	}
	return landmark{}, false
}

// couldBeLandmark rules out nearly every line by its first bytes.
func couldBeLandmark(rest string) bool {
	switch rest[0] {
	case '-', '`', '~', '<':
		return rest[1] == rest[0]
	case ' ', '\t':
		for _, c := range []byte(rest) {
			if c != ' ' && c != '\t' {
				return c == '`' || c == '~'
			}
		}
	case markUTF8[0]:
		return true
	}
	return false
}

func landmarkAt(s string, offset int) (landmark, bool) {
	line, _ := lineAt(s, offset)
	if isRule(line) {
		h, ok := headerAt(s, offset)
		return landmark{offset: offset, header: &h}, ok
	}
	mark := landmark{offset: offset, fence: fenceIn(line), conflict: strings.HasPrefix(line, conflictStart)}
	return mark, mark.fence.length > 0 || mark.conflict
}
