package cite

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// A spot is a byte offset at which marks may stand, with what must surround them.
type spot struct {
	at            int
	before, after string
}

// A layout says where a Markdown text can take a mark.
type layout struct {
	text string
	// prose lists the paragraphs, headings and table cells, in order.
	prose []prose
	// breaks are the offsets at which a paragraph can be added, ascending.
	breaks []int
}

// prose is a block that can take a mark at each of its gaps, and at its end.
type prose struct {
	start, end int
	gaps       []int
}

func readLayout(text string) *layout {
	page := &layout{text: text}
	for block := parse(text).FirstChild(); block != nil; block = block.NextSibling() {
		if startsItsLine(block) {
			page.breaks = append(page.breaks, strings.LastIndexByte(text[:block.Pos()], '\n')+1)
		}
		page.addProse(block)
	}
	slices.Sort(page.breaks)
	slices.SortFunc(page.prose, func(a, b prose) int { return a.start - b.start })
	return page
}

// startsItsLine is false for blocks whose position is not where their text starts.
func startsItsLine(block ast.Node) bool {
	return block.Pos() >= 0 && block.Kind() != gfm.KindFootnoteList
}

func (l *layout) addProse(block ast.Node) {
	switch block.Kind() {
	case ast.KindParagraph, ast.KindTextBlock, ast.KindHeading, gfm.KindTableCell:
	default:
		for child := block.FirstChild(); child != nil; child = child.NextSibling() {
			l.addProse(child)
		}
		return
	}
	lines := block.Lines()
	if lines.Len() == 0 {
		return
	}
	start := lines.At(0).Start
	written := strings.TrimRight(l.text[start:lines.At(lines.Len()-1).Stop], " \t\r\n")
	// Chat clients render TeX, which Markdown parsers know nothing of.
	if written == "" || strings.Contains(written, "$$") || strings.Contains(written, `\[`) {
		return
	}
	p := prose{start: start, end: start + len(written)}
	if !strings.Contains(written, `\(`) && !strings.Contains(written, "</") && strings.Count(written, "$") < 2 {
		l.addGaps(&p, block)
	}
	l.prose = append(l.prose, p)
}

// addGaps finds the ends of words in plain or emphasised text, so never in a link or in code.
func (l *layout) addGaps(p *prose, parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Emphasis, *gfm.Strikethrough:
			l.addGaps(p, node)
		case *ast.Text:
			for at := max(node.Segment.Start, p.start+1); at <= node.Segment.Stop && at < p.end; at++ {
				if l.isGap(at) {
					p.gaps = append(p.gaps, at)
				}
			}
		}
	}
}

func (l *layout) isGap(at int) bool {
	before, _ := utf8.DecodeLastRuneInString(l.text[:at])
	after, _ := utf8.DecodeRuneInString(l.text[at:])
	if strings.ContainsRune("。！？，、；", before) {
		return unicode.IsLetter(after)
	}
	return strings.ContainsRune(" \t\r\n", after) && !unicode.IsSpace(before) && !strings.ContainsRune(`\>`, before)
}

// spotFrom returns the first spot at or after the end of a match: in the same
// block if that is prose, and else in a paragraph of its own.
func (l *layout) spotFrom(end int) spot {
	end = len(strings.TrimRight(l.text[:end], " \t\r\n"))
	if i := sort.Search(len(l.prose), func(i int) bool { return l.prose[i].end >= end }); i < len(l.prose) && l.prose[i].start < end {
		p := l.prose[i]
		at := p.end
		if gap, _ := slices.BinarySearch(p.gaps, end); gap < len(p.gaps) {
			at = p.gaps[gap]
		}
		return spot{at: at, before: spacer(l.text[p.start:at])}
	}
	if i, _ := slices.BinarySearch(l.breaks, max(end, 1)); i < len(l.breaks) {
		return spot{l.breaks[i], blankLine(l.text[:l.breaks[i]]), "\n\n"}
	}
	return spot{len(l.text), blankLine(l.text), "\n"}
}

// spacer returns a space if a mark would otherwise join the link or markup before it.
func spacer(before string) string {
	word := before[strings.LastIndexAny(before, " \t\n")+1:]
	if strings.ContainsAny(word, `*_~\]!@/`) || strings.Contains(word, "www.") {
		return " "
	}
	return ""
}

// closer returns the line that ends a code or HTML block which the text leaves
// open, as a text cut off at a token limit may.
func closer(text string) string {
	const probe = "\n\nend"
	last := parse(text + probe).LastChild()
	if last != nil && last.Kind() == gfm.KindFootnoteList {
		last = last.PreviousSibling()
	}
	var line string
	switch block := last.(type) {
	case *ast.FencedCodeBlock:
		opening := strings.TrimLeft(text[block.Pos():], " \t")
		line = opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
	case *ast.HTMLBlock:
		line = htmlCloser(block.HTMLBlockType, strings.ToLower(text[block.Pos():]))
	default:
		return ""
	}
	if strings.HasSuffix(text, "\n") {
		return line
	}
	return "\n" + line
}

func htmlCloser(kind ast.HTMLBlockType, block string) string {
	switch kind {
	case ast.HTMLBlockType1:
		name := strings.TrimLeft(block, " \t<") + " "
		return "</" + name[:strings.IndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })] + ">"
	case ast.HTMLBlockType2:
		return "-->"
	case ast.HTMLBlockType3:
		return "?>"
	case ast.HTMLBlockType5:
		return "]]>"
	default:
		return "<!-- -->"
	}
}
