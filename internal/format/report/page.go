package report

import (
	"encoding/json"
	"slices"

	"muppa/dedup"
	"muppa/pool"
	"muppa/score"
)

// A page is the data that the scripts show.
type page struct {
	Compared pool.Comparison `json:"compared"`
	Stats    dedup.Stats     `json:"stats"`
	Stopped  string          `json:"stopped,omitempty"` // why the run ended early
	Scored   bool            `json:"scored"`
	Headline string          `json:"headline,omitempty"` // of a score
	Tallies  []tally         `json:"tallies"`
	Killers  []killer        `json:"killers,omitempty"`
	TimeLock bool            `json:"timeLock,omitempty"` // the base can stop time
	Members  []member        `json:"members"`

	Reference reference     `json:"reference"`
	Automata  []*automaton  `json:"automata"`
	Lines     table[line]   `json:"lines"`
	Steps     table[step]   `json:"steps"`
	Unchecked table[string] `json:"unchecked"` // names of requirements
}

type tally struct {
	Operator string              `json:"operator"`
	Members  int                 `json:"members"`
	Kept     int                 `json:"kept"`
	Count    map[pool.Status]int `json:"count"`
	Score    string              `json:"score,omitempty"`
}

// A killer is a requirement, a trace, or the row of aborts.
type killer struct {
	Name    string `json:"name"`
	OnBase  string `json:"onBase,omitempty"`
	Gaps    []int  `json:"gaps,omitempty"` // from each member that it kills to the next, starting at 0
	AtLeast bool   `json:"atLeast,omitempty"`
}

type member struct {
	Name        string      `json:"name"`
	Operator    string      `json:"operator"`
	Description string      `json:"description,omitempty"`
	Status      pool.Status `json:"status"`
	Reason      string      `json:"reason,omitempty"`
	Class       int         `json:"class"` // or -1
	TimeLock    bool        `json:"timeLock,omitempty"`
	Aborts      bool        `json:"aborts,omitempty"`
	Loose       bool        `json:"loose,omitempty"`     // pruning has left it undecided
	Unchecked   []int       `json:"unchecked,omitempty"` // positions in page.Unchecked
	Untraced    bool        `json:"untraced,omitempty"`  // some trace is undecided on it

	Unread bool    `json:"unread,omitempty"` // there is nothing to draw
	Deltas []delta `json:"deltas,omitempty"`
	Lines  []int   `json:"lines,omitempty"` // positions in page.Lines

	Witness   *witness `json:"witness,omitempty"`
	NoWitness string   `json:"noWitness,omitempty"` // why the search for one failed
}

func newPage(pruning *pool.Pruning, scored *score.Result) *page {
	p := &page{Compared: pruning.Comparison, Stats: pruning.Stats}
	records := pruning.Records
	if scored != nil {
		records = scored.Mutants
		p.addScore(scored)
	} else {
		for _, t := range pool.Tallies(records) {
			p.Tallies = append(p.Tallies, tallyOf(t, ""))
		}
	}
	p.Members = make([]member, len(records))
	for i, r := range records {
		p.Members[i] = member{
			Name: r.ID, Operator: r.Operator, Description: clip(r.Description), Status: r.Status, Reason: reasonText(r.Reason.Err), Class: r.Class,
			TimeLock: r.TimeLock, Aborts: r.Aborts, Loose: r.MergeUndecided, Untraced: r.TracesUnchecked,
		}
		for _, name := range r.Unchecked {
			p.Members[i].Unchecked = append(p.Members[i].Unchecked, p.Unchecked.add(name))
		}
	}
	return p
}

func tallyOf(t pool.Tally, score string) tally {
	return tally{t.Operator, len(t.Members), t.Kept(), t.Count, score}
}

func (p *page) addScore(r *score.Result) {
	value, counts := r.Summary()
	p.Scored, p.Headline, p.TimeLock = true, "Score "+value+": "+counts, len(r.Base.TimeLocks) > 0
	p.Compared.Warnings = slices.Concat(r.Base.Warnings, r.Warnings) // the first include the comparison's
	for _, row := range r.Rows() {
		p.Tallies = append(p.Tallies, tallyOf(row.Tally, row.Range.String()))
	}
	killers := r.Requirements
	if len(killers) > 0 {
		killers = append(slices.Clip(killers), r.Aborts)
	}
	for _, k := range slices.Concat(killers, r.Traces) {
		gaps := slices.Clone(k.Kills)
		for i := 1; i < len(gaps); i++ {
			gaps[i] -= k.Kills[i-1]
		}
		p.Killers = append(p.Killers, killer{k.Name, k.OnBase, gaps, k.AtLeast})
	}
}

// A table holds values that many members share, each once.
type table[T comparable] struct {
	values    []T
	positions map[T]int
}

func (t *table[T]) add(value T) int {
	position, known := t.positions[value]
	if !known {
		if t.positions == nil {
			t.positions = map[T]int{}
		}
		position = len(t.values)
		t.positions[value], t.values = position, append(t.values, value)
	}
	return position
}

func (t *table[T]) MarshalJSON() ([]byte, error) { return json.Marshal(t.values) }

// maxText is the length, in characters, at which a text of one member is cut.
const maxText = 500

func clip(text string) string {
	n := 0
	for offset := range text {
		n++
		if n > maxText {
			return text[:offset] + "…"
		}
	}
	return text
}
