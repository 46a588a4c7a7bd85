package pool

import (
	"errors"
	"strings"

	"muppa/internal/format/text"
	"muppa/mutate"
	"muppa/stbe"
)

// A Status is what became of a mutant.
type Status string

// The statuses after pruning, and those that a score gives the kept mutants.
const (
	Kept       Status = "kept"
	Equivalent Status = "equivalent" // bisimilar to the base
	Duplicate  Status = "duplicate"  // bisimilar to a kept mutant
	Invalid    Status = "invalid"    // no legal initial state, or a file that cannot be compared
	Undecided  Status = "undecided"  // kept, for want of a proof

	Killed   Status = "killed"
	Survived Status = "survived"
)

// IsKept reports whether a mutant with this status stays in the pool.
func (s Status) IsKept() bool { return s == Kept || s == Undecided || s == Killed || s == Survived }

// A Record is all that is known of a mutant. Each stage fills in its part, and JSON,
// CSV and the report are made from it.
type Record struct {
	mutate.Mutant

	Status      Status `json:"status,omitempty"`
	Reason      Reason `json:"reason,omitzero"` // why it is Undecided or Invalid
	Class       int    `json:"-"`               // the position in Pruning.Classes, or -1
	DuplicateOf string `json:"duplicate_of,omitempty"`
	// MergeUndecided says that pruning kept it for want of a proof. Whatever a score
	// then finds, it may be bisimilar to another model.
	MergeUndecided bool `json:"merge_undecided,omitempty"`

	// KilledBy lists the traces that kill it, and the requirements that turn between
	// holds and violated.
	KilledBy []string `json:"killed_by,omitzero"`
	// ErrorIn lists the requirements whose verdict is error on exactly one of base and
	// mutant. They kill it too, but the credit goes to the abort.
	ErrorIn         []string `json:"error_in,omitempty"`
	Aborts          bool     `json:"aborts,omitempty"`           // it was found to abort
	Unchecked       []string `json:"unchecked,omitzero"`         // requirements that are undecided on it or on the base
	TracesUnchecked bool     `json:"traces_unchecked,omitempty"` // so is some trace
	TimeLock        bool     `json:"time_lock,omitempty"`        // a survivor can stop time, and the base cannot

	Witness   *stbe.Explanation `json:"witness,omitempty"`   // how a survivor differs from the base
	NoWitness Reason            `json:"no_witness,omitzero"` // why a survivor has none
}

// RecordsOf returns the records of mutants that have just been made.
func RecordsOf(mutants []mutate.Mutant) []Record {
	records := make([]Record, len(mutants))
	for i, m := range mutants {
		records[i] = Record{Mutant: m, Class: -1}
	}
	return records
}

// IDs returns the ids of the records at some positions.
func IDs(records []Record, positions []int) []string {
	ids := make([]string, len(positions))
	for k, i := range positions {
		ids[k] = records[i].ID
	}
	return ids
}

// CSV returns a row for each record. The last column holds files[i] for records[i].
func CSV(records []Record, files []string) []byte {
	rows := [][]string{{"mutant", "operator", "template", "description", "status", "duplicate_of", "reason", "file"}}
	for i, r := range records {
		rows = append(rows, []string{r.ID, r.Operator, r.Template, r.Description, string(r.Status), r.DuplicateOf, r.Reason.String(), files[i]})
	}
	return text.CSV(rows)
}

// A Reason says why an answer is missing. The zero value says that none is.
type Reason struct{ Err error }

// String returns one line, which names the flag that would help if a budget ran out.
func (r Reason) String() string {
	if r.Err == nil {
		return ""
	}
	line, _, _ := strings.Cut(r.Err.Error(), "\n")
	switch {
	case errors.Is(r.Err, stbe.ErrStates):
		return line + "; raise --max-states"
	case errors.Is(r.Err, stbe.ErrMemory):
		return line + "; raise --max-memory or lower --jobs"
	default:
		return line
	}
}

// MarshalText writes what [Reason.String] returns.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a reason back, as an error with that text.
func (r *Reason) UnmarshalText(line []byte) error {
	r.Err = errors.New(string(line))
	return nil
}
