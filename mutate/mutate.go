// Package mutate makes the mutants of a UPPAAL model.
//
// An operator finds its sites and the edit for each. The same edit gives both the
// mutant's network, which shares all that it leaves alone, and its XML. An edit
// that would make the model ill-typed or undefined is not a site.
//
// The default operators are those of Cuartas et al., "MUPPAAL: Reducing and
// Removing Equivalent and Duplicate Mutants in UPPAAL" (2023).
package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"muppa/ta"
	"muppa/uppaal"
	"muppa/uppaal/document"
)

// Sites is a rule for where the paper's operators apply.
type Sites string

// The site rules.
const (
	AllSites     Sites = "all"
	MuppaalSites Sites = "muppaal" // the narrower choice of MUPPAAL's generator
)

// Limits on a pool, each of about a gigabyte.
const (
	maxMutants = 1_000_000
	maxCopies  = 4_000_000 // of edits: a mutant has one for each process of its template
)

// Options say which mutants to make. The zero value makes all those of the
// default operators, in every template that has a process.
type Options struct {
	Operators []string // names of operators and groups
	Template  string   // the only template to mutate
	Templates []string // more of them
	Sites     Sites
	TADAction string // the channel that TAD sends on; by default a new broadcast one
	Sample    int    // if positive, draw this many, spread over the operators
	Seed      uint64
	Order     int // 2 for mutants with two edits; needs Sample
}

// A Mutant is a model with a fault.
type Mutant struct {
	ID          string `json:"id"` // safe as a file name, and the same on every run
	Operator    string `json:"operator"`
	Template    string `json:"template"` // empty for an edit to a global channel
	Description string `json:"description"`

	Edit    document.Edit `json:"-"` // for [uppaal.Model.Append], which gives the XML
	Network *ta.Network   `json:"-"`
}

// A Result is the mutants of a model, ordered by operator and place.
type Result struct {
	Mutants []Mutant
	Barren  []Barren
	Seed    *uint64 // if the mutants are a sample
}

// Barren says why an operator has no site.
type Barren struct{ Operator, Reason string }

// Generate makes the mutants of a model.
func Generate(ctx context.Context, model *uppaal.Model, o Options) (*Result, error) {
	operators, err := choose(o.Operators)
	if err == nil {
		err = o.check()
	}
	if err != nil {
		return nil, err
	}
	targets, err := newTargets(ctx, model, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", model.Document.Path, err)
	}
	sources := make([]*source, len(operators))
	for i, op := range operators {
		if sources[i], err = newSource(op, targets); err != nil {
			return nil, err
		}
	}
	if err := checkSize(sources); err != nil && o.Sample == 0 {
		return nil, fmt.Errorf("%s: %w: use --sample, --template or --operators", model.Document.Path, err)
	}
	g, r := generator{ctx: ctx, model: model}, &Result{}
	if o.Sample > 0 {
		r.Seed = &o.Seed
	}
	switch {
	case o.Order == 2:
		r.Mutants = g.drawPairs(sources, o.Sample, o.Seed)
	case o.Sample > 0:
		r.Mutants = g.draw(sources, o.Sample, o.Seed)
	default:
		r.Mutants = g.all(sources)
	}
	for _, s := range sources {
		if !g.hasSite(s) {
			r.Barren = append(r.Barren, Barren{s.operator.Name, s.whyBarren(o.Sites)})
		}
	}
	return r, context.Cause(ctx)
}

// templates returns those that are named. With none, all are mutated.
func (o Options) templates() []string {
	if o.Template == "" {
		return o.Templates
	}
	return append([]string{o.Template}, o.Templates...)
}

func (o Options) check() error {
	switch {
	case o.Sites != "" && o.Sites != AllSites && o.Sites != MuppaalSites:
		return fmt.Errorf("there is no site rule %q", o.Sites)
	case o.Sample < 0 || o.Sample > maxMutants:
		return fmt.Errorf("--sample must be from 1 to %d", maxMutants)
	case o.Order < 0 || o.Order > 2:
		return errors.New("--order must be 1 or 2")
	case o.Order == 2 && o.Sample == 0:
		return errors.New("--order 2 needs --sample, since pairs of edits are too many to make all")
	}
	return nil
}

func checkSize(sources []*source) error {
	mutants, copies := 0, 0
	for _, s := range sources {
		mutants += s.size
		for k, t := range s.targets {
			copies += s.parts[k].size * t.processes
		}
	}
	switch {
	case mutants > maxMutants:
		return fmt.Errorf("up to %d mutants, more than the limit of %d", mutants, maxMutants)
	case copies > maxCopies:
		return fmt.Errorf("the mutants edit up to %d processes in all, more than the limit of %d", copies, maxCopies)
	}
	return nil
}

// A site is a place where an operator may apply, with its edit.
type site struct {
	id, description string
	edit            document.Edit
}

// sites numbers an operator's candidates, so that a sample of millions of them
// needs only those that it draws. A number need not stand for a site.
type sites struct {
	size int
	at   func(i int) (site, bool)
}

// listed numbers sites that are made on demand, since each holds a copy of a text.
func listed(list []func() site) sites {
	return sites{len(list), func(i int) (site, bool) { return list[i](), true }}
}

// grid numbers the pairs of a row and a column.
func grid(rows, columns int, at func(row, column int) (site, bool)) sites {
	return sites{rows * columns, func(i int) (site, bool) { return at(i/columns, i%columns) }}
}

// A source is an operator's candidates in all the targets.
type source struct {
	operator *Operator
	targets  []*target
	parts    []sites
	ends     []int // the number behind the last of each part
	size     int
	fertile  bool
	refusal  error // why an edit was not a site
}

func newSource(op *Operator, all []*target) (*source, error) {
	s := &source{operator: op}
	for _, t := range all {
		if t.ctx.Err() != nil {
			return nil, context.Cause(t.ctx)
		}
		if t.index < 0 && !op.global {
			continue
		}
		if op.prepare != nil {
			if err := op.prepare(t); err != nil {
				return nil, err
			}
		}
		part := op.sites(t)
		s.targets, s.parts, s.size = append(s.targets, t), append(s.parts, part), s.size+part.size
		s.ends = append(s.ends, s.size)
	}
	return s, nil
}

func (s *source) whyBarren(rule Sites) string {
	if s.refusal != nil {
		first, _, _ := strings.Cut(s.refusal.Error(), "\n")
		return "each edit would give a model that UPPAAL refuses, such as " + first
	}
	if rule == MuppaalSites && s.operator.muppaalNeeds != "" {
		return "with --sites muppaal it needs " + s.operator.muppaalNeeds
	}
	return "it needs " + s.operator.needs
}

type generator struct {
	ctx   context.Context
	model *uppaal.Model
}

// mutant makes the mutant with a number, if that is a site.
func (g *generator) mutant(s *source, i int) (Mutant, bool) {
	k, _ := slices.BinarySearch(s.ends, i+1)
	found, ok := s.parts[k].at(i - s.ends[k] + s.parts[k].size)
	if !ok {
		return Mutant{}, false
	}
	network, err := g.model.ApplyContext(g.ctx, found.edit)
	if err == nil {
		err = s.targets[k].admits(found.edit)
	}
	if err != nil {
		s.refusal = err
		return Mutant{}, false
	}
	s.fertile = true
	t := s.targets[k]
	return Mutant{
		ID: s.operator.Name + "-" + t.slug + "-" + found.id, Operator: s.operator.Name, Template: t.Name,
		Description: found.description, Edit: found.edit, Network: network,
	}, true
}

func (g *generator) all(sources []*source) []Mutant {
	var mutants []Mutant
	for _, s := range sources {
		for i := 0; i < s.size && g.ctx.Err() == nil; i++ {
			if m, ok := g.mutant(s, i); ok {
				mutants = append(mutants, m)
			}
		}
	}
	return mutants
}

func (g *generator) hasSite(s *source) bool {
	for i := 0; i < s.size && !s.fertile && g.ctx.Err() == nil; i++ {
		g.mutant(s, i)
	}
	return s.fertile
}
