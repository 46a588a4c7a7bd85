package pool

import "muppa/internal/requirement"

// A Comparison says what was compared and what was observed.
type Comparison struct {
	Open     string    `json:"open,omitempty"` // the process that ran alone and open, if any
	Closed   bool      `json:"closed"`         // the whole system ran as in UPPAAL
	Observed []string  `json:"observed"`       // variables, atoms and events, besides delays and actions
	Skipped  []Skipped `json:"skipped,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Skipped names a query that plays no part.
type Skipped struct {
	Query  string `json:"query"`
	Reason string `json:"reason"`
}

func comparisonOf(d requirement.Description) Comparison {
	c := Comparison{Open: d.Open, Closed: d.Closed, Observed: d.Observed, Warnings: d.Warnings}
	for _, s := range d.Skipped {
		c.Skipped = append(c.Skipped, Skipped(s))
	}
	return c
}
