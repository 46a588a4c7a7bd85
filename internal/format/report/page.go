package report

import (
	"cmp"
	"encoding/json"
	"slices"

	"muppa/dedup"
	"muppa/pool"
)

// A page is the data that the scripts show.
type page struct {
	Compared pool.Comparison `json:"compared"`
	Stats    dedup.Stats     `json:"stats"`
	Stopped  string          `json:"stopped,omitempty"` // why the run ended early
	Scored   bool            `json:"scored"`
	Tallies  []tally         `json:"tallies"`
	Killers  []killer        `json:"killers,omitempty"`
	TimeLock bool            `json:"timeLock,omitempty"` // the base can stop time
	Members  []member        `json:"members"`

	Reference reference    `json:"reference"`
	Automata  []*automaton `json:"automata"`
	Lines     table[line]  `json:"lines"`
	Steps     table[step]  `json:"steps"`
}

type tally struct {
	Operator string              `json:"operator"`
	Members  int                 `json:"members"`
	Kept     int                 `json:"kept"`
	Count    map[pool.Status]int `json:"count"`
}

// A killer is a requirement or a trace.
type killer struct {
	Name   string `json:"name"`
	OnBase string `json:"onBase,omitempty"`
	Gaps   []int  `json:"gaps,omitempty"` // from each member that it kills to the next, starting at 0
}

type member struct {
	Name        string      `json:"name"`
	Operator    string      `json:"operator"`
	Description string      `json:"description,omitempty"`
	Status      pool.Status `json:"status"`
	Reason      string      `json:"reason,omitempty"`
	Class       int         `json:"class"` // or -1
	TimeLock    bool        `json:"timeLock,omitempty"`

	Unread bool    `json:"unread,omitempty"` // there is nothing to draw
	Deltas []delta `json:"deltas,omitempty"`
	Lines  []int   `json:"lines,omitempty"` // positions in page.Lines

	Witness   *witness `json:"witness,omitempty"`
	NoWitness string   `json:"noWitness,omitempty"` // why the search for one failed
}

func newPage(pruning *pool.Pruning, score *pool.Score, o Options) *page {
	p := &page{Compared: pruning.Comparison, Stats: pruning.Stats, Members: make([]member, len(pruning.Members))}
	for i, m := range pruning.Members {
		fate := pruning.Fates[i]
		p.Members[i] = member{
			Name: m.Name, Operator: m.Operator, Description: clip(m.Description), Status: fate.Status, Reason: o.reason(fate.Reason), Class: fate.Class,
		}
	}
	tallies := pruning.Tallies()
	if score != nil {
		tallies = score.Tallies()
		p.addScore(score, o)
	}
	for _, t := range tallies {
		p.Tallies = append(p.Tallies, tally{t.Operator, t.Members, t.Kept(), t.Count})
	}
	return p
}

func (p *page) addScore(score *pool.Score, o Options) {
	p.Scored, p.TimeLock = true, len(score.Baseline.TimeLocks) > 0
	p.Compared.Warnings = slices.Concat(score.Baseline.Warnings, score.Warnings) // the first include the comparison's
	for i, outcome := range score.Outcomes {
		m := &p.Members[i]
		m.Status, m.Reason, m.TimeLock = outcome.Status, o.reason(outcome.Reason), outcome.TimeLock
	}
	onBase := map[string]string{}
	for _, a := range score.Baseline.Answers {
		onBase[a.Requirement] = a.Verdict.String()
	}
	for _, k := range score.Killers {
		gaps := slices.Clone(k.Kills)
		for i := 1; i < len(gaps); i++ {
			gaps[i] -= k.Kills[i-1]
		}
		if k.Trace == nil {
			p.Killers = append(p.Killers, killer{k.Name, onBase[k.Name], gaps})
		} else {
			p.Killers = append(p.Killers, killer{k.Name, cmp.Or(string(k.Trace.Mark), string(pool.Undecided)), gaps})
		}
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
		if n++; n > maxText {
			return text[:offset] + "…"
		}
	}
	return text
}
