package pool

import (
	"context"
	"errors"
	"fmt"

	"muppa/dedup"
)

// A Pruning is a pool sorted into classes.
type Pruning struct {
	*Pool
	Records []Record      // by member
	Classes []dedup.Class // over the pool's members
	Stats   dedup.Stats
}

// Prune sorts the pool. If the context ends first, what is left is undecided.
// A checker in the options is given positions in p.Members.
func (p *Pool) Prune(ctx context.Context, o dedup.Options) (*Pruning, error) {
	return p.PruneInTurns(ctx, o, nil)
}

// PruneInTurns is [Pool.Prune] with a [dedup.Options.Interlude], unless that is nil.
func (p *Pool) PruneInTurns(ctx context.Context, o dedup.Options, interlude func(soFar *Pruning, effort int)) (*Pruning, error) {
	var models dedup.Pool
	var positions []int
	if p.Base != nil {
		models.Base = &p.BaseModel
	}
	for i, m := range p.Members {
		if m.Err == nil {
			models.Members, positions = append(models.Members, m.Model), append(positions, i)
		}
	}
	if interlude != nil {
		o.Interlude = func(soFar *dedup.Result, effort int) { interlude(p.pruning(soFar, positions), effort) }
	}
	o.Checker = o.Checker.Renumbered(positions)
	r, err := dedup.Prune(ctx, models, o)
	if errors.Is(err, dedup.ErrNoInitialState) {
		return nil, fmt.Errorf("%s: %w", p.Base.Document.Path, err)
	} else if err != nil {
		return nil, err
	}
	return p.pruning(r, positions), nil
}

// pruning makes the records of a result, whose members stand at some positions of the pool.
func (p *Pool) pruning(r *dedup.Result, positions []int) *Pruning {
	out := &Pruning{Pool: p, Records: make([]Record, len(p.Members)), Classes: r.Classes, Stats: r.Stats}
	for i, m := range p.Members {
		out.Records[i] = Record{Mutant: m.Mutant, Class: -1}
		if errors.As(m.Err, &unread{}) {
			out.Records[i].setAside(Undecided, m.Err)
		} else if m.Err != nil {
			out.Records[i].setAside(Invalid, m.Err)
		}
	}
	for _, i := range r.Invalid {
		out.Records[positions[i]].setAside(Invalid, dedup.ErrNoInitialState)
	}
	for _, u := range r.Undecided {
		out.Records[positions[u.Member]].setAside(Undecided, u.Reason)
	}
	for k, class := range out.Classes {
		for j, i := range class.Members {
			class.Members[j] = positions[i]
			record := &out.Records[positions[i]]
			record.Class = k
			switch {
			case class.Equivalent:
				record.Status = Equivalent
			case j == 0:
				record.Status = Kept
			default:
				record.Status, record.DuplicateOf = Duplicate, p.Members[class.Members[0]].ID
			}
		}
	}
	return out
}

// setAside records why a member is in no class.
func (r *Record) setAside(status Status, reason error) {
	r.Status, r.Reason, r.MergeUndecided = status, Reason{reason}, status == Undecided
}

// Kept returns the positions of the members that stay, undecided ones included.
func (p *Pruning) Kept() []int {
	var kept []int
	for i := range p.Records {
		if p.Records[i].Status.IsKept() {
			kept = append(kept, i)
		}
	}
	return kept
}
