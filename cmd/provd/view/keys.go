package view

import (
	"fmt"
	"time"

	"provd/api/keys"
	"provd/cmd/provd/terminal"
)

// Keys shows the keys of the HTTP API.
func Keys(p *terminal.Printer, list []keys.Key) {
	if len(list) == 0 {
		p.Printf("There are no keys, so serve answers only direct requests from this machine.\n")
		return
	}
	rows := [][]any{{"ID", "NAME", "ROLE", "WORK", "RATE", "CREATED", "REVOKED"}}
	for _, key := range list {
		rate, revoked := "", ""
		if key.Rate > 0 {
			rate = fmt.Sprintf("%g/s", key.Rate)
		}
		if !key.Revoked.IsZero() {
			revoked = key.Revoked.Format(time.DateOnly)
		}
		rows = append(rows, []any{key.ID, key.Name, string(key.Role), key.Publisher + key.Domain, rate, key.Created.Format(time.DateOnly), revoked})
	}
	p.Table("", rows)
}

// RevokedKey confirms that a key has ended.
func RevokedKey(p *terminal.Printer, key keys.Key) {
	p.Printf("Revoked the %s key %s.\n", key.Role, key.ID)
}
