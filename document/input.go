package document

// Input is the account of one input file.
type Input struct {
	// Path is the Meta.File of its documents: absolute, an s3:// URL, or "-".
	Path string `json:"path"`
	// Size and SHA256, in hex, are those of the stored bytes.
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// ETag is the version of an S3 object.
	ETag string `json:"etag,omitempty"`
	// Settings is a digest of the options that shaped its documents. A database
	// clears it when reading the same bytes again could give another outcome.
	Settings  string `json:"settings"`
	Documents int    `json:"documents"`
	Rejected  int    `json:"rejected"`
	// Skipped says that the file was known and unchanged, and was not parsed.
	Skipped bool `json:"skipped,omitempty"`
}
