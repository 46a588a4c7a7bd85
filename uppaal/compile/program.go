// Package compile checks a UPPAAL document and turns it into a network.
//
// Names are resolved and constants folded here, once, and each select becomes
// one edge for each choice. Labels are compiled for each process and remembered
// by their text, so a mutant costs only the label that it changes.
//
// A fault in the model is an [*Error]; independent ones are joined. A valid
// model that uses a feature outside plain timed automata compiles, so that it
// can be mutated, and [Program.Unsupported] names the feature.
package compile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unique"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/document"
)

// A Program is a compiled document. It is safe for concurrent use.
type Program struct {
	Document *document.Document
	Network  *ta.Network

	header      *header
	unsupported []*Unsupported           // by process
	named       []func() map[string]bool // by template, the names of the locations
	outgoing    []func() [][]int         // by template and location, the positions of the edges
	warnings    func() []string
	sets        expr.Sets // the scalar sets that are proved symmetric

	mu       sync.Mutex
	variants map[document.Change]variant
}

// A Cache lets documents with the same declarations share the work on them. The
// zero value is ready to use, from many goroutines.
type Cache struct {
	mu      sync.Mutex
	headers map[string]*sharedHeader
}

// A sharedHeader is made by the first caller that is not interrupted.
type sharedHeader struct {
	mu     sync.Mutex
	header *header
}

// maxHeaders bounds a cache that is fed unrelated files.
const maxHeaders = 64

func headerText(doc *document.Document) string {
	parts := slices.Concat([]string{doc.Declaration, doc.Instantiation, doc.System}, doc.Charts)
	for _, t := range doc.Templates {
		parts = append(parts, t.Name, t.Parameters, t.Declaration)
	}
	return strings.Join(parts, "\x00")
}

func (c *Cache) header(ctx context.Context, doc *document.Document) *header {
	key := headerText(doc)
	c.mu.Lock()
	shared := c.headers[key]
	if shared == nil {
		if c.headers == nil || len(c.headers) == maxHeaders {
			c.headers = map[string]*sharedHeader{}
		}
		shared = &sharedHeader{}
		c.headers[key] = shared
	}
	c.mu.Unlock()
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.header == nil {
		shared.header = newHeader(ctx, doc)
	}
	return shared.header
}

// Compile compiles the templates that the system line uses.
func (c *Cache) Compile(doc *document.Document) (*Program, error) {
	return c.CompileContext(context.Background(), doc)
}

// CompileContext is [Cache.Compile], but gives up with the cause of the context when
// that ends.
func (c *Cache) CompileContext(ctx context.Context, doc *document.Document) (_ *Program, err error) {
	defer recoverInterruption(&err)
	return c.compile(ctx, doc)
}

func (c *Cache) compile(ctx context.Context, doc *document.Document) (*Program, error) {
	h := c.header(ctx, doc)
	p := &Program{Document: doc, header: h}
	p.warnings = sync.OnceValue(p.findWarnings)
	for _, t := range doc.Templates {
		p.outgoing = append(p.outgoing, sync.OnceValue(func() [][]int {
			outgoing := make([][]int, len(t.Locations))
			for i, e := range t.Edges {
				outgoing[e.Source] = append(outgoing[e.Source], i)
			}
			return outgoing
		}))
		p.named = append(p.named, sync.OnceValue(func() map[string]bool {
			named := map[string]bool{}
			for i := range t.Locations {
				named[t.Locations[i].Title()] = true
			}
			return named
		}))
	}
	b := builder{ctx: ctx, Program: p, errors: h.errors, terms: h.terms}
	processes := make([]*ta.Process, len(h.processes))
	for i, process := range h.processes {
		t := doc.Templates[process.template]
		b.found = process.unsupported
		processes[i] = &ta.Process{Name: process.name, Priority: process.priority, Initial: ta.LocationID(t.Initial)}
		if t.Initial == document.None {
			b.errors.add(&Error{Place: "template " + t.Name, Cause: "it has no initial location"})
		}
		if b.errors.full {
			break
		}
		processes[i].Locations = make([]*ta.Location, len(t.Locations))
		for l := range t.Locations {
			processes[i].Locations[l] = b.location(process, l)
		}
		p.unsupported = append(p.unsupported, b.found)
	}
	if err := b.errors.err(doc.Path); err != nil {
		return nil, err
	}
	p.Network = ta.New(h.layout, processes)
	if p.Network.AnalyseMeta(ctx) != nil {
		poll(ctx)
	}
	if sets := h.declaredSets() &^ b.broken; sets != 0 {
		p.sets = h.prove(ctx, sets, p.Network)
		p.Network.SetSymmetry(h.symmetryOf(p.sets, p.Network))
	}
	return p, nil
}

// A builder makes the locations of a program as an edit leaves them.
type builder struct {
	*Program
	ctx    context.Context
	edit   document.Edit
	edges  int // and locations
	terms  int
	errors findings
	found  *Unsupported
	broken expr.Sets
}

func (b *builder) location(p *process, index int) *ta.Location {
	poll(b.ctx)
	doc := b.Document
	t, l := doc.Templates[p.template], doc.LocationAfter(b.edit, p.template, index)
	out := &ta.Location{Key: l.ID, Name: unique.Make(l.Title()), Urgency: l.Urgency}
	place := func() string { return fmt.Sprintf("template %s, location %s", t.Name, l.Title()) }
	if l.Branchpoint {
		b.found = graver(b.found, &Unsupported{Use: Error{Place: place(), Cause: "a branchpoint"}})
	}
	if b.grow(1, 0, place); l.Invariant != "" && !b.errors.full {
		invariant := b.header.invariant(b.ctx, p, l.Invariant)
		out.Invariant = invariant.condition
		b.report(&invariant.labelFindings, place, func(string) string { return l.Invariant })
		b.grow(0, invariant.terms, place)
	}
	add := func(e *document.Edge, title func() string) {
		if e == nil || e.Source != index || b.errors.full {
			return
		}
		compiled := b.header.edge(b.ctx, p, e.Labels)
		b.report(&compiled.labelFindings, func() string { return "template " + t.Name + ", " + title() }, e.Text)
		for _, label := range compiled.labels {
			out.Edges = append(out.Edges, ta.Edge{Target: ta.LocationID(e.Target), Label: label})
		}
		b.grow(max(1, len(compiled.labels)), compiled.terms, place)
	}
	if index < len(t.Locations) {
		outgoing := b.outgoing[p.template]()[index]
		out.Edges = make([]ta.Edge, 0, len(outgoing)+len(b.edit))
		for _, i := range outgoing {
			add(doc.EdgeAfter(b.edit, p.template, i), func() string { return t.EdgeTitle(i) })
		}
	}
	for _, c := range b.edit {
		if c.Template == p.template && (c.Op == document.AddEdge || c.Op == document.SetEdge && t.Edges[c.Index].Source != index) {
			add(c.Edge, func() string { return "the new edge" })
		}
	}
	return out
}

// grow counts what has been built, and ends the work past a limit.
func (b *builder) grow(edges, terms int, place func() string) {
	var cause string
	switch b.edges, b.terms = b.edges+edges, b.terms+terms; {
	case b.errors.full:
		return
	case b.edges > maxEdges:
		cause = beyond(maxEdges, "locations and edges, counting each process and choice of a select")
	case b.terms > maxTerms:
		cause = beyond(maxTerms, termsOfCode)
	default:
		return
	}
	b.errors.add(&Error{Place: place(), Cause: cause})
	b.errors.full = true
}

func (b *builder) report(lf *labelFindings, place func() string, text func(part string) string) {
	source := func(f *fault) Source { return Source{Place: place() + ", " + f.part, Text: text(f.part)} }
	b.broken |= lf.broken
	for _, f := range lf.faults {
		b.errors.addFault(f, source(f))
	}
	if f := lf.foreign; f != nil {
		b.found = graver(b.found, f.unsupportedIn(source(f)))
	}
}

// Unsupported returns an [*Unsupported] if a reading would run a feature that is
// outside plain timed automata, else nil. The network of such a model lacks the
// feature's effect and must not be analysed under that reading.
func (p *Program) Unsupported(r *ta.Reading) error {
	u := p.header.unsupported
	for process, found := range p.unsupported {
		if !r.Open || ta.ProcessID(process) == r.Process {
			u = graver(u, found)
		}
	}
	if u == nil {
		return nil
	}
	return u.in(p.Document.Path)
}
