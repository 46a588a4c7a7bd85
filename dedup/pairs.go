package dedup

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"muppa/stbe"
)

// pairing is the state of a strategy that compares pairs.
type pairing struct {
	*sorting
	mu       sync.Mutex
	i, j     int // the pair handed out last
	done     int
	apart    []bitset // for the model that stands for a class, the classes known to differ
	failures map[[2]int]error
}

type bitset []uint64

func (b bitset) has(i int) bool { return i/64 < len(b) && b[i/64]&(1<<(i%64)) != 0 }

func (b *bitset) add(i int) {
	for i/64 >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[i/64] |= 1 << (i % 64)
}

func comparePairs(ctx context.Context, s *sorting) {
	if s.Strategy == Sequential {
		s.Jobs = 1
	}
	p := &pairing{sorting: s, apart: make([]bitset, len(s.models)), failures: map[[2]int]error{}}
	budget := s.Budget.Shared()
	origins := stbe.NewOrigins(budget, s.Jobs)
	defer origins.Release()
	var workers sync.WaitGroup
	for range s.Jobs {
		workers.Go(func() {
			checker := stbe.Checker{Origins: origins}
			defer checker.Release()
			for i, j, ok := p.next(); ok && ctx.Err() == nil; i, j, ok = p.next() {
				if s.Checker != nil {
					p.record(i, j, s.Checker(ctx, s.members[i], s.members[j]))
				} else {
					p.record(i, j, checker.Check(ctx, s.models[i], s.models[j], budget))
				}
			}
		})
	}
	workers.Wait()
	p.setAsideUndecided(context.Cause(ctx))
}

// known reports whether transitivity decides a pair.
func (p *pairing) known(i, j int) bool {
	a, b := p.class[i], p.class[j]
	return a == b || p.apart[min(a, b)].has(max(a, b))
}

func (p *pairing) next() (i, j int, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for n := len(p.models); p.i < n-2 || p.j < n-1; {
		if p.j++; p.j == n {
			p.i, p.j = p.i+1, p.i+2
		}
		p.done++
		if p.Strategy != ParallelTI || !p.known(p.i, p.j) {
			p.Progress(p.done, n*(n-1)/2)
			return p.i, p.j, true
		}
	}
	return 0, 0, false
}

func (p *pairing) record(i, j int, r stbe.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checks++
	a, b := min(p.class[i], p.class[j]), max(p.class[i], p.class[j])
	switch {
	case r.Verdict == stbe.Undecided:
		p.failures[[2]int{i, j}] = r.Reason
	case a == b:
	case r.Verdict == stbe.Different:
		p.apart[a].add(b)
	default:
		p.merge(a, b)
	}
}

// merge lets a, the earlier, stand for the class of b too.
func (p *pairing) merge(a, b int) {
	for k := range p.class {
		if k != a && p.apart[min(k, b)].has(max(k, b)) {
			p.apart[min(k, a)].add(max(k, a))
		}
		if p.class[k] == b {
			p.class[k] = a
		}
	}
}

// setAsideUndecided gives up each class whose relation to an earlier one is open.
func (p *pairing) setAsideUndecided(stopped error) {
	failed := map[int]error{}
	for pair, reason := range p.failures {
		if !p.known(pair[0], pair[1]) {
			failed[max(p.class[pair[0]], p.class[pair[1]])] = reason
		}
	}
	var settled []int
	for i, class := range p.class {
		switch {
		case class != i:
			p.reasons[i] = p.reasons[class]
		case slices.ContainsFunc(settled, func(k int) bool { return !p.known(k, i) }):
			p.reasons[i] = cmp.Or(failed[i], stopped, stbe.ErrStates)
		default:
			settled = append(settled, i)
		}
	}
}
