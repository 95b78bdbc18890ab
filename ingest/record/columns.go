package record

// Columns says what a reader of tables is looking for.
type Columns struct {
	// Text reports whether a name is that of a text column. The first row of a
	// CSV file with such a name is its header; the rows above are a title.
	Text func(name string) bool
	// Wanted reports whether a column is needed. Nil wants them all.
	Wanted func(name string) bool
	// NoText, if set, returns the error for a table that has no text column.
	NoText func(names []string) error
}
