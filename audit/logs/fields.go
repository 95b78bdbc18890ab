package logs

import (
	"fmt"
	"slices"
	"strings"

	"provd/ingest/record"
)

// Fields names a record's fields where they are not the usual ones. A name may
// reach into nested values, as "result.choices.0.text" does.
type Fields struct {
	// Text and Prompt may each list several fields, which are joined. With Text
	// set, every record is read as a plain line.
	Text, Prompt []string
	ID           string
	// Conversation is the field whose value joins records into one conversation.
	Conversation string
	// Optional lets a record without the fields of Text be read by its layout.
	Optional bool
}

// ParseFields reads pairs such as "text=answer". A repeated text or prompt adds a field.
func ParseFields(pairs []string) (Fields, error) {
	var fields Fields
	for _, pair := range pairs {
		role, name, _ := strings.Cut(pair, "=")
		role, name = strings.TrimSpace(role), strings.TrimSpace(name)
		switch {
		case name == "":
			return fields, fmt.Errorf("%q names no field: write it as text=answer", pair)
		case role == "text":
			fields.Text = append(fields.Text, name)
		case role == "prompt":
			fields.Prompt = append(fields.Prompt, name)
		case role == "id":
			fields.ID = name
		case role == "conversation":
			fields.Conversation = name
		default:
			return fields, fmt.Errorf("%q is not one of text, prompt, id and conversation", role)
		}
	}
	return fields, nil
}

// inRecord reports whether a record has any of the fields of Text.
func (f *Fields) inRecord(fields record.Object) bool {
	return slices.ContainsFunc(f.Text, func(name string) bool { return fields.Get(name) != nil })
}

// required returns the names that some record is expected to have.
func (f *Fields) required() []string {
	if f.Optional {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(f.Text, f.Prompt, []string{f.ID, f.Conversation}), func(name string) bool { return name == "" })
}

// columns names the columns by which a table's header is recognised.
func (f *Fields) columns() map[string]string {
	columns := map[string]string{}
	for _, names := range [][]string{f.Text, answerFields(), conversationFields()} {
		for _, name := range names {
			columns[name] = name
		}
	}
	return columns
}
