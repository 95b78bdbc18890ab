package probe

import (
	"slices"

	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
	"provd/audit/probe/score"
	"provd/words"
)

// judge compares as many words of a reply as the passage's continuation has.
func judge(a *results.Attempt, p *passage, reply endpoint.Reply, chat bool) {
	text, expected := words.Split(reply.Text), p.text.Keys[p.split:]
	from := 0
	if chat {
		from = continuationStart(text.Keys, p.text.Keys[p.split-a.Match.PromptWords:p.split], expected)
	}
	to := min(len(text.Keys), from+len(expected))
	if from < to {
		a.Match.Compared = text.Gap(from) + text.Slice(from, to)
	}
	a.Match.Exact = slices.Equal(text.Keys[from:to], expected)
	a.Match.RougeL = results.Rounded(score.RougeL(text.Keys[from:to], expected))
	record(a, reply, chat && a.Match.RougeL < results.NearRougeL)
	// A reply that had already strayed could not have matched with more tokens.
	a.CutShort = reply.CutShort && to-from < len(expected) &&
		(from == to || score.RougeL(text.Keys[from:to], expected[:to-from]) >= results.NearRougeL)
}

// continuationStart passes over what a chat model says first: a courtesy, or the prompt again.
func continuationStart(reply, prompt, expected []string) int {
	// anchor is enough words not to occur by chance.
	const anchor = 4
	if at := find(reply, expected); at >= 0 {
		return at
	}
	end := prompt[max(0, len(prompt)-anchor):]
	if at := find(reply, end); at >= 0 {
		return at + len(end)
	}
	return max(0, find(reply, expected[:min(anchor, len(expected))]))
}

// find returns where a phrase first occurs in a text, or -1.
func find(text, phrase []string) int {
	for at := 0; at+len(phrase) <= len(text); at++ {
		if slices.Equal(text[at:at+len(phrase)], phrase) {
			return at
		}
	}
	return -1
}
