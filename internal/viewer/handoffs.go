package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"takeover/internal/handoff"
	"takeover/internal/text"
)

type comment struct {
	handoff.Comment
	HTML string `json:"html"`
}

// handoffs lists those with every tag of the query, newest first.
func (v views) handoffs() (list, error) {
	infos, err := v.store.List()
	slices.Reverse(infos)
	slices.SortStableFunc(infos, func(a, b handoff.Info) int { return cmp.Compare(b.CreatedAt, a.CreatedAt) })
	var l list
	chosen := v.query["tag"]
	tags := slices.Clone(chosen)
	for _, info := range infos {
		if !slices.ContainsFunc(chosen, func(tag string) bool { return !slices.Contains(info.Tags, tag) }) {
			l.Rows, tags = append(l.Rows, handoffRow(info)), append(tags, info.Tags...)
		}
	}
	slices.Sort(tags)
	for _, tag := range slices.Compact(tags) {
		l.Filters = append(l.Filters, tagLink(tag, chosen))
	}
	return l, err
}

// tagLink adds a tag to those chosen, or takes it away.
func tagLink(tag string, chosen []string) link {
	tags := slices.DeleteFunc(slices.Clone(chosen), func(other string) bool { return other == tag })
	current := len(tags) < len(chosen)
	if !current {
		tags = append(tags, tag)
	}
	return link{Label: tag, List: strings.TrimSuffix("handoffs?"+url.Values{"tag": tags}.Encode(), "?"), Current: current}
}

func handoffRow(info handoff.Info) row {
	r := row{link: link{Label: info.Title, Show: "handoff/" + info.Key}, Facts: facts(info.Key), Time: info.CreatedAt.Time(), Next: info.NextAction}
	if info.Status != handoff.Active {
		r.State = string(info.Status)
	}
	if info.CommentCount > 0 {
		r.Facts = append(r.Facts, text.Count(info.CommentCount, "comment", "comments"))
	}
	return r
}

func aboutHandoff(kind string, info handoff.Info) document {
	d := document{
		Kind: kind, Title: info.Title, Key: info.Key, Time: info.CreatedAt.Time(), State: handoffRow(info).State,
		NextHTML: render(info.NextAction), SummaryHTML: render(info.Summary),
		Facts: facts(info.Key, info.Origin(), handoff.FormatBytes(info.ConversationBytes)),
	}
	for _, tag := range info.Tags {
		d.Tags = append(d.Tags, tagLink(tag, nil))
	}
	return d
}

func (v views) handoff(key string) (document, error) {
	saved, err := v.store.Load(key, 0)
	if errors.Is(err, handoff.ErrNotFound) {
		return document{}, fmt.Errorf("no handoff has the key %q; if it was deleted, the trash has it", key)
	} else if err != nil {
		return document{}, err
	}
	d := aboutHandoff("Handoff", saved.Info)
	d.Copy = saved.Framed()
	for _, c := range saved.Comments {
		d.Comments = append(d.Comments, comment{c, render(c.Content)})
	}
	for _, message := range handoff.Messages(saved.Conversation) {
		b := block{Role: roleModel, Label: message.Speaker}
		if message.Person {
			b.Role = rolePerson
		} else if message.Speaker == "" {
			b = block{Role: roleText, Label: "Content"}
		}
		d.add(b, message.Text)
	}
	return d, nil
}

func removedAddress(r handoff.Removed) string { return fmt.Sprintf("removed/%s/%d", r.Key, r.Version) }

func (v views) trash() (list, error) {
	all, err := v.store.Trash()
	var l list
	for _, r := range all {
		l.Rows = append(l.Rows, row{link: link{Label: r.Title, Show: removedAddress(r)}, Facts: facts(r.Key), Time: r.RemovedAt.Time(), State: string(r.Reason)})
	}
	return l, err
}

func (v views) removed(keyAndVersion string) (document, error) {
	all, err := v.store.Trash()
	i := slices.IndexFunc(all, func(r handoff.Removed) bool { return removedAddress(r) == "removed/"+keyAndVersion })
	if i < 0 {
		return document{}, cmp.Or(err, errors.New("this is no longer in the trash"))
	}
	d := aboutHandoff("In the trash", all[i].Info)
	d.Version, d.State = all[i].Version, string(all[i].Reason)
	return d, nil
}
