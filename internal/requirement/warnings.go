package requirement

import (
	"slices"
	"strings"

	"muppa/ta"
	"muppa/uppaal/compile"
)

// maxModelWarnings is how many warnings about models are enough to hear no more files.
const maxModelWarnings = 50

// addWarningsOf passes on the warnings of a model, but not those that an earlier file
// of the pool has in the same words.
func (r *Set) addWarningsOf(m *compile.Program) {
	if len(r.warned) >= maxModelWarnings {
		return
	}
	for _, w := range m.Warnings() {
		if words := strings.TrimPrefix(w, m.Document.Path); !r.warned[words] {
			r.warned[words], r.warnings = true, append(r.warnings, w)
		}
	}
}

// warningsUnder returns all warnings, with those that only the readings of a model give.
func (r *Set) warningsUnder(m *compile.Program, readings ...*ta.Reading) []string {
	warnings := slices.Clone(r.warnings)
	add := func(more []string) {
		for _, w := range more {
			if !slices.Contains(warnings, w) {
				warnings = append(warnings, w)
			}
		}
	}
	for _, q := range r.list {
		if q.parsed != nil {
			add(q.source.OldPrecedence(q.parsed.Expressions()...))
		}
	}
	for _, reading := range readings {
		add(m.MetaWarnings(reading))
	}
	return warnings
}
