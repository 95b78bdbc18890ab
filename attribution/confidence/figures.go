package confidence

// Figure names one measurement of a hypothesis. Amounts of surprise are in bits;
// those called Log are log2(1+x).
type Figure int

// The figures.
const (
	// Share is the part of the text that the hypothesis is about.
	Share Figure = iota
	// LogCorpus is the size of the corpus, which says how far its counts can be trusted.
	LogCorpus

	// CopyBits is the surprise of a copy's words, each given those before it, less the cost of its edits.
	CopyBits
	// FreshBits is that surprise without names, numbers and the words that the rest of the text uses anyway.
	FreshBits
	// LongestRun counts consecutive equal words.
	LongestRun

	// LogSource is the source's length: a long one offers more chances to resemble it.
	LogSource
	// LogWords is the surprise of the words that both have, and Cover that over the surprise of all the text's words.
	LogWords
	Cover
	// LogMissingNames is the surprise of the names and numbers that the source lacks.
	LogMissingNames
	// Novelty is how little the corpus's phrases predict the text; formulaic writing resembles much.
	Novelty

	// OrderRate is the surprise, for each word, that shared words come in the source's order.
	OrderRate
	// StepRate is the share of sentences whose counterpart follows that of the sentence before.
	StepRate

	// OwnCover is Cover among the words that no rival document has.
	OwnCover
	// LogOwn is the surprise of the words and phrases that only this source shares.
	LogOwn
	// LogLead is its overlap less the best rival's, and RivalRate that rival's for each word.
	LogLead
	RivalRate
	// Crowd is all rivals' overlap over its own.
	Crowd

	// Synonymy is the similarity of the words that paired sentences do not share.
	Synonymy
	// Likeness is the similarity in meaning of the whole text and all that is read of the source, and LikenessLead that less the best rival's.
	Likeness
	LikenessLead

	// Salience is Cover with each word weighed by how often the source repeats it, as a summary picks its words.
	Salience
	// Spread is the share of the source's sentences that have a rare word of the text.
	Spread

	figureCount
)

// Figures holds a value for each Figure; those of the other kind of hypothesis are 0.
type Figures [figureCount]float32

// Direction is how the odds may move as a figure grows.
type Direction int8

// The directions.
const (
	Falls  Direction = -1
	Either Direction = 0
	Rises  Direction = 1
)

func (f Figure) direction() Direction {
	switch f {
	case LogCorpus:
		return Either
	case LogSource, LogMissingNames, RivalRate, Crowd:
		return Falls
	default:
		return Rises
	}
}

// CopyFigures are what the copy model sees.
func CopyFigures() []Figure { return []Figure{Share, LogCorpus, CopyBits, FreshBits, LongestRun} }

// RivalFigures compare a source with the other documents on its topic.
func RivalFigures() []Figure {
	return []Figure{OwnCover, LogOwn, LogLead, RivalRate, Crowd, LikenessLead}
}

// MeaningFigures need the embedding model.
func MeaningFigures() []Figure { return []Figure{Synonymy, Likeness, LikenessLead} }

// RewriteFigures are what the rewrite model sees.
func RewriteFigures() []Figure {
	figures := []Figure{Share, LogCorpus}
	for f := LogSource; f < figureCount; f++ {
		figures = append(figures, f)
	}
	return figures
}
