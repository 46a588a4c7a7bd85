package pool

import (
	"context"
	"errors"
	"fmt"

	"muppa/dedup"
)

// A Status is what became of a member of a pool.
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

// A Fate is the status of a member with what explains it.
type Fate struct {
	Status Status
	Class  int   // the position in Pruning.Classes, or -1
	Reason error // if Invalid or Undecided
}

// IsKept reports whether the member stays in the pool.
func (f Fate) IsKept() bool { return f.Status == Kept || f.Status == Undecided }

// A Pruning is a pool sorted into classes.
type Pruning struct {
	*Pool
	Fates   []Fate        // by member
	Classes []dedup.Class // over the pool's members
	Stats   dedup.Stats
}

// Prune sorts the pool. If the context ends first, what is left is undecided.
// A checker in the options is given positions in p.Members.
func (p *Pool) Prune(ctx context.Context, o dedup.Options) (*Pruning, error) {
	out := &Pruning{Pool: p, Fates: make([]Fate, len(p.Members))}
	var pool dedup.Pool
	var positions []int
	if p.Base != nil {
		pool.Base = &p.BaseModel
	}
	for i, m := range p.Members {
		switch {
		case errors.As(m.Err, &unread{}):
			out.Fates[i] = Fate{Undecided, -1, m.Err}
		case m.Err != nil:
			out.Fates[i] = Fate{Invalid, -1, m.Err}
		default:
			pool.Members, positions = append(pool.Members, m.Model), append(positions, i)
		}
	}
	o.Checker = o.Checker.Renumbered(positions)
	r, err := dedup.Prune(ctx, pool, o)
	if errors.Is(err, dedup.ErrNoInitialState) {
		return nil, fmt.Errorf("%s: %w", p.Base.Document.Path, err)
	} else if err != nil {
		return nil, err
	}
	out.Classes, out.Stats = r.Classes, r.Stats
	for _, i := range r.Invalid {
		out.Fates[positions[i]] = Fate{Invalid, -1, dedup.ErrNoInitialState}
	}
	for _, u := range r.Undecided {
		out.Fates[positions[u.Member]] = Fate{Undecided, -1, u.Reason}
	}
	for k, class := range out.Classes {
		for j, i := range class.Members {
			fate := Fate{Status: Duplicate, Class: k}
			if class.Equivalent {
				fate.Status = Equivalent
			} else if j == 0 {
				fate.Status = Kept
			}
			class.Members[j], out.Fates[positions[i]] = positions[i], fate
		}
	}
	return out, nil
}

// Kept returns the positions of the members that stay, undecided ones included.
func (p *Pruning) Kept() []int {
	var kept []int
	for i, fate := range p.Fates {
		if fate.IsKept() {
			kept = append(kept, i)
		}
	}
	return kept
}
