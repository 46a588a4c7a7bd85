package compile

import (
	"cmp"
	"context"
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// labelFindings is what compiling the labels of one edge or location found.
type labelFindings struct {
	faults     []*fault
	foreign    *fault
	terms      int
	broken     expr.Sets
	misindexed bool
}

type compiledEdge struct {
	labels []*ta.Label // one for each choice of the select and case of the guard
	labelFindings
}

type compiledInvariant struct {
	condition ta.Condition
	labelFindings
}

// remembered returns the entry of a process's cache, making it if need be.
func remembered[K comparable, V any](p *process, cache *map[K]*V, key K, build func() *V) *V {
	p.mu.Lock()
	defer p.mu.Unlock()
	v := (*cache)[key]
	if v == nil {
		if *cache == nil {
			*cache = map[K]*V{}
		}
		v = build()
		(*cache)[key] = v
	}
	return v
}

// part runs the step for one label, unless it has failed before.
func (lf *labelFindings) part(c *compiler, name string, step func()) {
	if slices.ContainsFunc(lf.faults, func(f *fault) bool { return f.part == name || f.reason == TooLarge }) {
		return
	}
	outer := c.scope
	f := attempt(step)
	lf.broken, lf.misindexed = c.broken, c.misindexed
	if f != nil {
		f.part, lf.faults = name, append(lf.faults, f)
	}
	if c.scope = outer; c.foreign != nil {
		c.foreign.part = cmp.Or(c.foreign.part, name)
		lf.foreign = c.foreign
	}
}

func (c *compiler) parseList(text string) []*syntax.Expr {
	list, err := syntax.ParseListContext(c.ctx, text)
	poll(c.ctx)
	return parsed(list, err)
}

func (h *header) invariant(ctx context.Context, p *process, text string) *compiledInvariant {
	return remembered(p, &p.invariants, text, func() *compiledInvariant {
		out := &compiledInvariant{}
		c := &compiler{ctx: ctx, model: h, scope: p.scope, terms: &out.terms}
		out.part(c, "invariant", func() {
			all := c.invariantOf(c.parseList(text))
			if out.condition = all[0]; len(all) > 1 {
				c.undefined(0, "an invariant that is not convex (a choice between clock constraints)")
			}
			c.runsCondition(out.condition)
			// Invariants are read in the order of the processes, up to one that fails or faults.
			if sets := p.group.sets(); sets != 0 && c.casesMayFault(all) {
				c.broken |= sets
			}
		})
		return out
	})
}

func (h *header) edge(ctx context.Context, p *process, texts document.Labels) *compiledEdge {
	return remembered(p, &p.edges, texts, func() *compiledEdge {
		out := &compiledEdge{}
		b := edgeBuilder{compiler: &compiler{ctx: ctx, model: h, scope: p.scope, terms: &out.terms}, out: out}
		var selects []*syntax.Variable
		b.out.part(b.compiler, "guard", func() { b.guard = b.parseList(texts.Guard) })
		b.out.part(b.compiler, "synchronisation", func() { b.sync = parsed(syntax.ParseSync(texts.Sync)) })
		b.out.part(b.compiler, "assignment", func() { b.update = b.parseList(texts.Update) })
		b.out.part(b.compiler, "select", func() {
			selects = parsed(syntax.ParseSelect(texts.Select))
			b.choose(selects, 1)
		})
		return b.out
	})
}

type edgeBuilder struct {
	*compiler
	guard, update []*syntax.Expr
	sync          *syntax.Sync
	out           *compiledEdge
}

// choose compiles the edge for every combination of the selects that are left.
func (b *edgeBuilder) choose(selects []*syntax.Variable, combinations int) {
	if len(selects) == 0 {
		b.build()
		return
	}
	v := selects[0]
	if combinations *= b.domain(v.Type).values.Size(); combinations > maxChoices {
		exceed(v.Start, maxChoices, "combinations in a select")
	}
	b.eachValue(v, func(int64) { b.choose(selects[1:], combinations) })
}

func (b *edgeBuilder) build() {
	poll(b.ctx)
	var guard cases
	var label ta.Label
	b.mode = pure
	b.out.part(b.compiler, "synchronisation", func() { label.Sync = b.synchronisation() })
	b.out.part(b.compiler, "guard", func() {
		guard = b.guardOf(b.guard)
		for _, condition := range guard {
			b.runsCondition(condition)
		}
		if label.Sync != nil && label.Sync.Channels[0].Urgent && slices.ContainsFunc(guard, ta.Condition.Timed) {
			b.undefined(b.guard[0].Start, "a clock guard on an urgent channel")
		}
	})
	if b.mode = effectful; len(b.update) > 0 {
		b.out.part(b.compiler, "assignment", func() {
			label.Update = b.closed(func() *expr.Expr { return b.effects(b.update) })
			b.runs(label.Update)
		})
	}
	for _, label.Guard = range guard {
		if len(label.Guard) == 0 || label.Guard[0].When != nil || !label.Guard[0].Test.IsConst() {
			own := label
			b.out.labels = append(b.out.labels, &own)
		}
	}
}

func (b *edgeBuilder) synchronisation() *ta.Sync {
	if b.sync == nil {
		return nil
	}
	var o operand
	e := b.sync.Channel
	cell := b.closed(func() *expr.Expr {
		o = b.expr(e)
		return o.code
	})
	switch {
	case o.typ.kind != Channel:
		fail(e.Start, "expected a channel, found %s", o.typ.kind)
	case o.home.channels == nil: // inside a struct, and noted
		return nil
	case b.sync.Direction == "":
		b.outside(e.End, "a synchronisation without ! or ?")
	case o.typ.urgent != o.home.channels[0].Urgent,
		o.typ.broadcast != o.home.channels[0].Broadcast && b.sync.Direction == "!": // the sender decides who receives
		b.undefined(e.Start, "a plain channel used through an urgent or broadcast parameter")
	}
	b.runs(cell)
	if cell.IsConst() {
		return &ta.Sync{Send: b.sync.Direction == "!", Channels: o.home.channels[cell.K : cell.K+1]}
	}
	return &ta.Sync{Send: b.sync.Direction == "!", Channels: o.home.channels, Index: cell}
}
