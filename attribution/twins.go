package attribution

import (
	"context"
	"slices"

	"provd/attribution/confidence"
	"provd/code"
	"provd/corpus"
)

// A place with twinMerit of the best one's merit is its twin: the same code, perhaps under other names.
const twinMerit = 0.98

// claimCode credits the stretch that the best suspect explains to its origin, and mutes those words.
func (c *codeCase) claimCode(ctx context.Context, ranked []*codeSuspect) (claimed claim, err error) {
	claimed.confidence = confidence.Probability(c.logOdds(ranked[0]))
	s, twins, err := c.chooseTwin(ctx, ranked)
	if err != nil {
		return claimed, err
	}
	if s, claimed.lineage, err = c.traceToOrigin(ctx, s); err != nil {
		return claimed, err
	}
	for _, doc := range twins.copies {
		if doc != claimed.origin && !slices.Contains(claimed.copies, doc) {
			claimed.copies, claimed.total = append(claimed.copies, doc), claimed.total+1
			claimed.uncertain = claimed.uncertain || twins.uncertain
		}
	}
	matches := cutMatch(match{NearVerbatim, c.words(s), s.sourceWords()}, c.muted)
	s.copies = max(1, ranked[0].copies)
	claimed.evidence, claimed.source, claimed.offset = c.evidence(&suspect{reading: s.reading}, matches), s.source(), s.Offset
	claimed.evidence.CodeTokens = s.Paired
	for _, m := range matches {
		c.mute(m.text)
		m.text = m.text.shift(c.offset)
		claimed.matches = append(claimed.matches, m)
	}
	return claimed, nil
}

// chooseTwin chooses among the documents that explain the best suspect's stretch equally well.
func (c *codeCase) chooseTwin(ctx context.Context, ranked []*codeSuspect) (*codeSuspect, lineage, error) {
	best := ranked[0]
	var twins []*codeSuspect
	var docs []corpus.Ref
	for _, s := range ranked {
		if s.merit() >= twinMerit*best.merit() && s.From < best.To && best.From < s.To && s.sourceWords().len() > 0 && !slices.Contains(docs, s.Doc) {
			twins, docs = append(twins, s), append(docs, s.Doc)
		}
	}
	metas, err := c.store.Metas(ctx, docs)
	if err != nil {
		return nil, lineage{}, err
	}
	contenders := make([]corpus.Contender, len(twins))
	for k, s := range twins {
		contenders[k] = corpus.Contender{Meta: &metas[k], Words: s.DocWords}
	}
	chosen, uncertain := corpus.ChooseOrigin(contenders)
	return twins[chosen], lineage{copies: docs, uncertain: uncertain}, nil
}

// traceToOrigin finds the documents that hold a suspect's stretch word for word, and aligns with the first of them.
func (c *codeCase) traceToOrigin(ctx context.Context, s *codeSuspect) (*codeSuspect, lineage, error) {
	l, err := c.findOrigin(ctx, s.reading, []match{{source: s.sourceWords()}})
	if err != nil || l.origin == s.Doc {
		return s, l, err
	}
	readings, err := c.read(ctx, l.around(s.reading, s.sourceWords(), shapeMargin))
	for _, r := range readings {
		moved := &codeSuspect{reading: r, tokens: code.Read(r.Raw)}
		if moved.Alignment = code.Align(c.tokens, c.open, moved.tokens); moved.Score >= copyShare*s.Score && moved.sourceWords().len() > 0 {
			return moved, l, nil
		}
	}
	return s, lineage{origin: s.Doc, uncertain: true}, err
}
