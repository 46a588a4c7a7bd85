package compile

import (
	"fmt"

	"muppa/ta/expr"
)

// Limits on the size of a model, far above real use. They bound the time and
// memory that a small file can ask for.
const (
	maxCells     = 1 << 18 // of one array, struct or frame; of all variables, all clocks and all channels
	maxDepth     = 64      // of arrays and structs inside each other
	maxStorage   = 1 << 24 // cells of constant tables and function frames
	maxProcesses = 1 << 14
	maxChoices   = 1 << 16 // combinations of a select, or terms of an expanded condition
	maxEdges     = 1 << 21 // and locations, of all processes, with selects expanded
	maxTerms     = 1 << 23 // of the code of all processes, with selects expanded
	maxBound     = 1 << 30 // a clock constant; UPPAAL's own limit is just below
)

// A model beyond these can be mutated but not analysed: one zone, or the
// successors of one state, would take many megabytes.
const (
	maxAnalysedClocks    = 1024
	maxAnalysedProcesses = 4096
)

func beyond(limit int, things string) string {
	return fmt.Sprintf("more than the limit of %d %s", limit, things)
}

// tooLarge returns why the model is too large to analyse, if it is.
func (h *header) tooLarge() *Unsupported {
	var cause string
	switch {
	case len(h.layout.Clocks)-1 > maxAnalysedClocks:
		cause = beyond(maxAnalysedClocks, "clocks")
	case len(h.processes) > maxAnalysedProcesses:
		cause = beyond(maxAnalysedProcesses, "processes")
	default:
		return nil
	}
	return &Unsupported{Error{Place: "the system", Cause: cause}, TooLarge}
}

// exceed gives up on the whole model.
func exceed(offset, limit int, things string) {
	panic(&fault{offset: offset, cause: beyond(limit, things), reason: TooLarge})
}

// What else counts as one term: about as much time or memory.
const (
	rangesPerTerm  = 8
	stepsPerTerm   = 16
	lettersPerTerm = 32 // in the names of cells
)

const termsOfCode = "terms of code, counting each process and choice of a select"

// pollTerms is how much code is made between two looks at the context.
const pollTerms = 1 << 8

// spend counts code that is being made.
func (c *compiler) spend(terms, offset int) {
	before := *c.terms
	*c.terms += terms
	if *c.terms > maxTerms {
		exceed(offset, maxTerms, termsOfCode)
	}
	if before/pollTerms != *c.terms/pollTerms {
		poll(c.ctx)
	}
}

// ranges returns the range of each cell of a type, for code to keep.
func (c *compiler) ranges(t *dataType, offset int) []expr.Range {
	c.spend(t.size/rangesPerTerm, offset)
	return t.ranges()
}

// reserve counts the cells of a constant table or a function's frame.
func (h *header) reserve(cells, offset int) {
	if h.storage += cells; h.storage > maxStorage {
		exceed(offset, maxStorage, "cells of constants and local variables")
	}
}
