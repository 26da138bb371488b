package search

// replyReach is how many passages after an error or a prompt its answer is looked for.
const replyReach = 40

const firstHits = 2

// withReplies puts what the model answered after each error, and after a prompt that quotes the query or is among the first hits.
func (s *searcher) withReplies(best []scored) (hits []Hit, err error) {
	shown := map[Ref]bool{}
	add := func(h Hit) {
		if ref := h.Ref(); !shown[ref] || h.Document.Kind != Conversation {
			hits, shown[ref] = append(hits, h), true
		}
	}
	for i, b := range best {
		add(b.Hit)
		switch speaker := b.Passage.Speaker; {
		case speaker == Failure, b.exact != nil && (speaker == User || speaker == Actions), speaker == User && i < firstHits && !s.ofUser:
			reply, err := s.replyTo(b)
			if err != nil {
				return nil, err
			}
			if reply.Text != "" {
				h := s.score(candidate{}, Hit{Document: b.Document, Passage: reply, Follows: true}).Hit
				h.Score = b.Score
				add(h)
			}
		}
	}
	return hits[:min(len(hits), s.Limit)], nil
}

// replyTo returns the start of the next reply to a call, or of the last reply of a prompt's turn.
func (s *searcher) replyTo(b scored) (reply Passage, err error) {
	err = s.views[b.view].passages(b.key+1, b.key+replyReach, func(_ key, p Passage) bool {
		if p.Speaker == Assistant && p.Part == 0 {
			reply = p
			return b.Passage.Speaker == User
		}
		return p.Speaker != User || reply.Text == "" && b.Passage.Speaker == User
	})
	return reply, err
}
