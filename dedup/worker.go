package dedup

import (
	"context"
	"slices"

	"muppa/stbe"
)

// A worker runs the checks and evaluations of the strategy [Split].
type worker struct {
	checker    stbe.Checker
	transcript stbe.Transcript
	models     []int
}

func (w *worker) run(ctx context.Context, sp *splitter) {
	for t, ok := sp.next(ctx); ok; t, ok = sp.next(ctx) {
		r := w.checker.Check(ctx, sp.models[t.block.representative], sp.models[t.member], sp.budget)
		if r.Verdict == stbe.Different {
			w.splitBlock(ctx, sp, t, r.Witness)
		}
		sp.finish(t, r)
	}
}

// A parting is how the members of a block answer a witness.
type parting struct {
	leaving [][]int // those that answer otherwise than the representative, grouped by answer
	failed  map[int]error
}

// detailedSteps keeps detailed answers to the witnesses for which they are cheap.
const detailedSteps = 2000

func (w *worker) splitBlock(ctx context.Context, sp *splitter, t task, witness *stbe.Witness) {
	b := t.block
	b.splitting.Lock()
	defer b.splitting.Unlock()
	sp.mu.Lock()
	current := sp.current(t)
	w.models = w.models[:0]
	for _, i := range b.members {
		if sp.state[i].standing != resolved {
			w.models = append(w.models, i)
		}
	}
	sp.mu.Unlock()
	if !current {
		return
	}
	p, ok := parting{leaving: [][]int{{t.member}}}, len(w.models) == 1
	if !ok {
		p, ok = w.ask(ctx, sp, b, stbe.Question{Witness: witness, Detailed: true, Steps: detailedSteps})
	}
	if !ok {
		p, ok = w.ask(ctx, sp, b, stbe.Question{Witness: witness, Steps: stbe.Steps(sp.Budget)})
	}
	if ok {
		sp.part(b, p)
	}
}

// ask puts a question to a block. It is evaluated once on the origin, and then only
// on the models whose edits change what that has looked at.
func (w *worker) ask(ctx context.Context, sp *splitter, b *block, q stbe.Question) (parting, bool) {
	usual, originErr := w.checker.AskOrigin(ctx, q, sp.models[b.representative], &w.transcript)
	answer := func(i int) (stbe.Answer, error) {
		m := sp.models[i]
		if originErr == nil && w.checker.Answers(&w.transcript, q.Witness, m) {
			return usual, nil
		}
		return w.checker.Ask(ctx, q, m)
	}
	staying, err := answer(b.representative)
	if err != nil {
		return parting{}, false
	}
	p, groups := parting{failed: map[int]error{}}, map[stbe.Answer]int{}
	for _, i := range w.models {
		a, err := answer(i)
		switch {
		case ctx.Err() != nil, err != nil && q.Detailed:
			return parting{}, false
		case err != nil:
			p.failed[i] = err
		case a != staying:
			k, ok := groups[a]
			if !ok {
				k, groups[a], p.leaving = len(p.leaving), len(p.leaving), append(p.leaving, nil)
			}
			p.leaving[k] = append(p.leaving[k], i)
		}
	}
	return p, true
}

// part moves the members that leave into new blocks. One that could not answer
// belongs in none for sure, and is set aside.
func (sp *splitter) part(b *block, p parting) {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	for i, reason := range p.failed {
		if sp.state[i].standing != resolved {
			sp.resolve(i, reason)
		}
	}
	for _, group := range p.leaving {
		sp.newBlock(group)
	}
	b.members = slices.DeleteFunc(b.members, func(i int) bool { return sp.state[i].block != b || sp.state[i].standing == resolved })
	sp.list(b)
	sp.changed.Broadcast()
}
