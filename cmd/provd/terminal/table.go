package terminal

import "strings"

// Table prints rows in aligned columns, each line after an indent. A cell that
// is not a Text is made safe; an int or int64 is grouped in thousands and set to the right.
func (p *Printer) Table(indent string, rows [][]any) {
	var widths []int
	for _, row := range rows {
		for column, value := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			text, _ := cell(value)
			widths[column] = max(widths[column], text.Width())
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for column, value := range row {
			text, isNumber := cell(value)
			padding := strings.Repeat(" ", widths[column]-text.Width())
			if isNumber {
				cells[column] = padding + string(text)
			} else {
				cells[column] = string(text) + padding
			}
		}
		p.Printf("%s%s\n", indent, Text(strings.TrimRight(strings.Join(cells, "  "), " ")))
	}
}

func cell(value any) (text Text, isNumber bool) {
	switch number := value.(type) {
	case int:
		return Text(Number(number)), true
	case int64:
		return Text(Number(number)), true
	default:
		return Sprintf("%v", value), false
	}
}
