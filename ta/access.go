package ta

import (
	"maps"
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// A user is the one process that does something, or nobody, or several.
type user ProcessID

const (
	nobody  user = -1
	several user = -2
)

func (u *user) add(p user) {
	if *u != nobody && *u != p {
		p = several
	}
	*u = p
}

// only reports whether no process but p does it.
func (u user) only(p ProcessID) bool { return u == nobody || u == user(p) }

// access says which processes use each clock, channel and flag. A clock that is set
// otherwise than by a plain reset counts as set by several.
type access struct {
	setter, reader []user
	offers         map[half]offers
	fragile        bool // some invariant may fault
	flags          flags
	seen           map[*expr.Func]bool
}

// A half is the sending or the receiving end of a channel.
type half struct {
	channel expr.Name
	send    bool
}

type offers struct {
	by       user
	mayFault bool // in their guards, channels or updates
}

// originAccess returns the access of the origin's running processes and the reading.
func (sp *space) originAccess() *access {
	if sp.access != nil {
		return sp.access
	}
	none := slices.Repeat([]user{nobody}, sp.base.Clocks())
	a := &access{setter: none, reader: slices.Clone(none), offers: map[half]offers{}, seen: map[*expr.Func]bool{}}
	a.flags = flags{map[setting]user{}, make([]bool, len(sp.base.net.Variables))}
	for _, p := range sp.base.sem.running {
		for _, l := range sp.base.net.processes[p].Locations {
			a.add(p, l)
		}
	}
	for _, o := range sp.reading.Observations {
		a.read(several, slices.Concat(o.Cases...))
	}
	sp.access = a
	return a
}

// with returns the access after adding the patches of some networks.
func (a *access) with(networks ...*Network) *access {
	a = &access{slices.Clone(a.setter), slices.Clone(a.reader), maps.Clone(a.offers), a.fragile, a.flags.clone(), maps.Clone(a.seen)}
	for _, n := range networks {
		for _, p := range n.patches {
			a.add(p.Place.Process, p.Location)
		}
	}
	return a
}

func (a *access) add(p ProcessID, l *Location) {
	a.read(user(p), l.Invariant)
	a.fragile = a.fragile || slices.ContainsFunc(l.Invariant, Term.mayFault)
	for _, e := range l.Edges {
		a.read(user(p), e.Guard)
		for _, statement := range statementsOf(e.Update) {
			if r, ok := plainReset(statement); ok {
				a.setter[r.Clock].add(user(p))
			} else if s, ok := plainSetting(statement); ok {
				a.flags.add(p, s)
			} else {
				statement.Walk(a.setIn)
			}
		}
		if e.Sync == nil {
			continue
		}
		faults := mayFault(e.Update) || mayFault(e.Sync.Index) || slices.ContainsFunc(e.Guard, Term.mayFault)
		for _, c := range e.Sync.Channels {
			h := half{c.Name, e.Sync.Send}
			o := a.offering(h)
			o.by.add(user(p))
			a.offers[h] = offers{o.by, o.mayFault || faults}
		}
	}
}

func (a *access) offering(h half) offers {
	if o, ok := a.offers[h]; ok {
		return o
	}
	return offers{by: nobody}
}

// hasPartner reports whether p might ever complete a synchronisation.
func (a *access) hasPartner(p ProcessID, s *Sync) bool {
	return slices.ContainsFunc(s.Channels, func(c Channel) bool {
		return s.Send && c.Broadcast || !a.offering(half{c.Name, !s.Send}).by.only(p)
	})
}

// mattersIfBlocked reports whether an edge can have an effect where its guard holds
// and its target's invariant does not: by a fault on the way, by holding up a
// broadcast, or by stopping time.
func (a *access) mattersIfBlocked(l *Label) bool {
	return a.fragile || mayFault(l.Update) || l.Sync != nil && slices.ContainsFunc(l.Sync.Channels, func(c Channel) bool {
		return c.Urgent || c.Broadcast && !l.Sync.Send || a.offering(half{c.Name, !l.Sync.Send}).mayFault
	})
}

func (a *access) read(by user, c Condition) {
	for _, t := range c {
		u := by
		if _, fixed := t.fixed(); !fixed {
			u = several
		}
		for _, ref := range [...]ClockRef{t.I, t.J} {
			for x := ref.First; x <= ref.First+dbm.Clock(ref.Others); x++ {
				a.reader[x].add(u)
			}
		}
	}
}

func (a *access) setIn(e *expr.Expr) {
	switch a.flags.change(e); {
	case e.Op == expr.Call && !a.seen[e.Func]:
		a.seen[e.Func] = true
		e.Func.Body.Walk(a.setIn)
	case e.Op == expr.SetClock && e.A.IsConst():
		a.setter[e.A.K] = several
	case e.Op == expr.SetClock:
		for x := 1; x < len(a.setter); x++ {
			a.setter[x] = several
		}
	}
}

// statementsOf returns the parts of an update, which run one after another.
func statementsOf(update *expr.Expr) []*expr.Expr {
	if update == nil {
		return nil
	} else if update.Op == expr.Block {
		return update.List
	}
	return []*expr.Expr{update}
}

// plainReset recognises a statement that sets one known clock to a constant.
func plainReset(e *expr.Expr) (Reset, bool) {
	if e == nil || e.Op != expr.SetClock || !e.A.IsConst() || !e.B.IsConst() || e.B.K < 0 || !expr.AnyInt().Contains(e.B.K) {
		return Reset{}, false
	}
	return Reset{dbm.Clock(e.A.K), int32(e.B.K)}, true
}

func (t Term) mayFault() bool {
	return slices.ContainsFunc([]*expr.Expr{t.When, t.Test, t.Bound, t.I.Choice, t.J.Choice}, mayFault)
}

// mayFault is false only for code that plainly cannot fault.
func mayFault(code *expr.Expr) (may bool) {
	code.Walk(func(e *expr.Expr) {
		switch e.Op {
		case expr.Const, expr.Var, expr.Not, expr.And, expr.Or, expr.Cond, expr.Less, expr.LessEq, expr.Eq, expr.NotEq, expr.Block:
		default:
			_, reset := plainReset(e)
			_, sets := plainSetting(e)
			may = may || !reset && !sets
		}
	})
	return may
}
