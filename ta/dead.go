package ta

import (
	"iter"
	"math/bits"
	"slices"

	"muppa/ta/expr"
)

// DeadVariables says in which states a variable is sure to be set before it is read or
// observed again (Yorav and Grumberg, 2004). States that differ only in such variables
// are bisimilar, so a search needs only one of them. It is immutable, and nil if there are none.
type DeadVariables struct {
	sem   *Semantics
	cells []int32      // that are dead in some state
	live  [][]cellBits // by process and location, over those cells; nil if it reads none
}

// maxLiveness bounds the variables times the locations of a process that is analysed.
const maxLiveness = 1 << 26

// DeadVariables finds the variables that are dead in some states. Given another edit of
// the origin, it finds those that are dead in both.
func (s *Semantics) DeadVariables(beside ...*Semantics) *DeadVariables {
	n := s.net
	if len(n.Variables) == 0 || slices.ContainsFunc(beside, func(o *Semantics) bool { return o.net.reachable() != n.reachable() }) {
		return nil
	}
	var written, everywhere cellBits
	for i := range s.reading.Observations {
		n.addReads(&everywhere, s.reading.Observations[i].code)
	}
	byProcess := make([][]cellBits, len(n.processes))
	for _, p := range s.running {
		if len(n.Variables)*len(n.processes[p].Locations) > maxLiveness {
			return nil
		}
		byProcess[p] = s.liveness(p, beside, &written)
		always := slices.Clone(byProcess[p][0])
		for _, live := range byProcess[p] {
			always = always[:min(len(always), len(live))]
			for k := range always {
				always[k] &= live[k]
			}
		}
		everywhere.addBut(always, nil)
	}
	d := &DeadVariables{sem: s, live: make([][]cellBits, len(byProcess))}
	for cell := range int32(len(n.Variables)) {
		// No one value of a scalar set is like every other.
		scalar := n.origin.symmetry != nil && n.origin.symmetry.Holds[cell] >= 0 || n.symmetry != nil && n.symmetry.Holds[cell] >= 0
		if written.has(cell) && !everywhere.has(cell) && !scalar && !slices.Contains(s.transient, cell) {
			d.cells = append(d.cells, cell)
		}
	}
	if d.cells == nil {
		return nil
	}
	for p, byLocation := range byProcess {
		d.keep(p, byLocation)
	}
	return d
}

// keep stores the live variables of a process by their positions.
func (d *DeadVariables) keep(p int, byLocation []cellBits) {
	for l, live := range byLocation {
		for position, cell := range d.cells {
			if !live.has(cell) {
				continue
			} else if d.live[p] == nil {
				d.live[p] = make([]cellBits, len(byLocation))
			}
			d.live[p][l].add(int32(position))
		}
	}
}

func (n *Network) addReads(cells *cellBits, code iter.Seq[*expr.Expr]) {
	for e := range code {
		n.eachRead(e, cells.add)
	}
}

// overwritten returns the variables that an edge is sure to set.
func overwritten(l *Label) (cells cellBits) {
	eachSureStatement(l.Update, maxCallDepth, func(e *expr.Expr) {
		if e.Op == expr.Store && e.A.IsConst() {
			cells.add(int32(e.A.K))
		} else if e.Op == expr.Copy && e.A.IsConst() {
			for i := range e.Cells {
				cells.add(int32(e.A.K) + int32(i))
			}
		}
	})
	return cells
}

// liveness returns, for each location of a process, the variables that it may read before
// it sets them. It adds those that it may set to a set.
func (s *Semantics) liveness(p ProcessID, beside []*Semantics, written *cellBits) []cellBits {
	type step struct {
		source int
		sets   cellBits
	}
	n, size := s.net, 0
	var all []Change
	for l, location := range n.locations(p) {
		all = append(all, Change{Place{p, LocationID(l)}, location})
	}
	for _, other := range beside {
		for l, location := range other.net.locations(p) {
			if at := (Place{p, LocationID(l)}); location != n.locationAt(at) {
				all = append(all, Change{at, location})
			}
		}
	}
	for _, c := range all {
		size = max(size, int(c.Place.Location)+1)
	}
	live, into, queue := make([]cellBits, size), make([][]step, size), make([]int, 0, size)
	for _, c := range all {
		l, location := int(c.Place.Location), c.Location
		queue = append(queue, l)
		n.addReads(&live[l], location.Invariant.code)
		for _, e := range location.Edges {
			n.addReads(&live[l], e.code)
			into[e.Target] = append(into[e.Target], step{l, overwritten(e.Label)})
		}
		n.reachable().addWrites(written, location)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, in := range into[queue[0]] {
			if live[in.source].addBut(live[queue[0]], in.sets) {
				queue = append(queue, in.source)
			}
		}
	}
	return live
}

// Reset gives the dead variables of a state their lowest values.
func (d *DeadVariables) Reset(cells []int32) {
	if d == nil {
		return
	}
	variables := d.sem.net.Variables
	for k := 0; 64*k < len(d.cells); k++ {
		dead := ^uint64(0) >> max(0, 64*(k+1)-len(d.cells))
		for p, byLocation := range d.live {
			if l := int(cells[len(variables)+p]); l < len(byLocation) && k < len(byLocation[l]) {
				dead &^= byLocation[l][k]
			}
		}
		for ; dead != 0; dead &= dead - 1 {
			cell := d.cells[64*k+bits.TrailingZeros64(dead)]
			cells[cell] = variables[cell].values().Low
		}
	}
}

// Same reports whether two states differ at most in dead variables.
func (d *DeadVariables) Same(a, b []int32) bool {
	if equal := slices.Equal(a, b); equal || d == nil || len(a) != len(b) {
		return equal
	} else if variables := len(d.sem.net.Variables); !slices.Equal(a[variables:], b[variables:]) {
		return false
	}
	var buffers [2][64]int32
	a, b = append(buffers[0][:0], a...), append(buffers[1][:0], b...)
	d.Reset(a)
	d.Reset(b)
	return slices.Equal(a, b)
}

// HoldFor reports whether the variables are dead in an edit of the network too.
func (d *DeadVariables) HoldFor(edit *Semantics) bool {
	if d == nil {
		return true
	}
	return edit.net.origin == d.sem.net && edit.net.reachable() == d.sem.net.reachable() && !slices.ContainsFunc(edit.net.patches, func(p patch) bool {
		var needed cellBits
		edit.net.addReads(&needed, p.Location.Invariant.code)
		for _, e := range p.Location.Edges {
			edit.net.addReads(&needed, e.code)
			needed.addBut(d.liveAt(Place{p.Place.Process, e.Target}), overwritten(e.Label))
		}
		live := d.liveAt(p.Place)
		return slices.ContainsFunc(d.cells, func(cell int32) bool { return needed.has(cell) && !live.has(cell) })
	})
}

// liveAt returns the variables that a place keeps alive. A new location keeps none.
func (d *DeadVariables) liveAt(at Place) (cells cellBits) {
	if byLocation := d.live[at.Process]; int(at.Location) < len(byLocation) {
		for position, cell := range d.cells {
			if byLocation[at.Location].has(int32(position)) {
				cells.add(cell)
			}
		}
	}
	return cells
}
