package redact

import (
	"strings"
	"sync"
)

// shape is a rule with a matcher of its own, called where its anchor stands.
type shape struct {
	anchor string
	find   func(s string, at int) span
}

var shapes = [...]shape{
	{"BEGIN ", findKeyFromHeader},
	{"END ", findKeyFromFooter},
	{"Private-Lines: ", findPuttyKey},
	{"MII", findBareRSAKey},
	{"MHcCAQEEI", findBareKey},          // SEC 1
	{"MIGHAgEAMBMG", findBareKey},       // PKCS #8, P-256
	{"MC4CAQAwBQYD", findBareKey},       // PKCS #8, Ed25519
	{"b3BlbnNzaC1rZXktdj", findBareKey}, // OpenSSH
	{"LS0tLS1CRUdJTi", findEncodedKey},
	{"eyJ", findJWT},
	{"7Q~", findAzureSecret},
	{"8Q~", findAzureSecret},
	{".atlasv1.", findTerraformToken},
	{":AA", findTelegramToken},
	{"://", findURLPassword},
	{`:\/\/`, findURLPassword},
	{"@tcp(", findDSNPassword},
	{"hook", findWebhook},
	{"alchemy.com/v2/", findPathKey},
	{"infura.io/v3/", findPathKey},
	{"vercel.com/v1/integrations/deploy/", findPathKey},
	{"echo ", findPipedPassword},
	{" -a", findCommandPassword},
	{" -b", findCommandPassword},
	{" -p", findCommandPassword},
	{" -P", findCommandPassword},
	{" -u", findCommandPassword},
	{" -U", findCommandPassword},
	{" -w", findCommandPassword},
	{" --user", findCommandPassword},
	{" --proxy-user", findCommandPassword},
}

// Rules are numbered through the three tables. Number 0 ends a chain.
const (
	markerRule   = 1
	firstShape   = markerRule + 1
	firstToken   = firstShape + len(shapes)
	firstKeyword = firstToken + len(providers)
	ruleCount    = firstKeyword + len(keywords)

	gramSize = 3 // no anchor is shorter
	buckets  = 512
)

// anchorIndex finds rules by the hash of their anchor's first three bytes.
type anchorIndex struct {
	present [1 << 16 / 64]uint64
	first   [buckets]uint16
	next    [ruleCount]uint16
}

var (
	anchors      anchorIndex
	buildAnchors sync.Once
)

func anchorOf(rule int) string {
	switch {
	case rule >= firstKeyword:
		return keywords[rule-firstKeyword].word
	case rule >= firstToken:
		return providers[rule-firstToken].prefix
	case rule >= firstShape:
		return shapes[rule-firstShape].anchor
	}
	return markerOpen
}

// gramHash hashes the low three bytes of gram, ignoring letter case.
func gramHash(gram uint32) uint16 {
	return uint16(((gram | 0x202020) * (0x9E3779 << 8)) >> 16)
}

func gramAt(s string, at int) uint32 {
	return uint32(s[at]) | uint32(s[at+1])<<8 | uint32(s[at+2])<<16
}

func (x *anchorIndex) build() {
	for rule := ruleCount - 1; rule > 0; rule-- { // so that chains keep the tables' order
		hash := gramHash(gramAt(anchorOf(rule), 0))
		x.present[hash/64] |= 1 << (hash % 64)
		x.next[rule], x.first[hash%buckets] = x.first[hash%buckets], uint16(rule)
	}
}

func (x *anchorIndex) has(gram uint32) bool {
	hash := gramHash(gram)
	return x.present[hash/64]&(1<<(hash%64)) != 0
}

// candidate returns the first place from at where an anchor may begin, or len(s).
// Nearly all the time is spent here, so it tests six places for each load.
func (x *anchorIndex) candidate(s string, at int) int {
	for ; at+8 <= len(s); at += 6 {
		b := s[at : at+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		switch {
		case x.has(uint32(w)):
			return at
		case x.has(uint32(w >> 8)):
			return at + 1
		case x.has(uint32(w >> 16)):
			return at + 2
		case x.has(uint32(w >> 24)):
			return at + 3
		case x.has(uint32(w >> 32)):
			return at + 4
		case x.has(uint32(w >> 40)):
			return at + 5
		}
	}
	for ; at+gramSize <= len(s); at++ {
		if x.has(gramAt(s, at)) {
			return at
		}
	}
	return len(s)
}

// nextSecret returns the first secret that ends after from. It may begin before.
func nextSecret(s string, from int) span {
	buildAnchors.Do(anchors.build)
	for at := anchors.candidate(s, from); at < len(s); at = anchors.candidate(s, at+1) {
		if length := markerLength(s[at:]); length > 0 {
			at += length - 1
			continue
		}
		for rule := anchors.first[gramHash(gramAt(s, at))%buckets]; rule != 0; rule = anchors.next[rule] {
			secret := apply(int(rule), s, at)
			if secret.found() && secret.end > from && !strings.HasSuffix(s[:secret.start], markerOpen) {
				return secret
			}
		}
	}
	return span{}
}

func apply(rule int, s string, at int) span {
	switch anchor := anchorOf(rule); {
	case rule >= firstKeyword:
		if hasPrefixFold(s[at:], anchor) {
			return keywords[rule-firstKeyword].find(s, at)
		}
	case !strings.HasPrefix(s[at:], anchor):
	case rule >= firstToken:
		return providers[rule-firstToken].find(s, at)
	case rule >= firstShape:
		return shapes[rule-firstShape].find(s, at)
	}
	return span{}
}
