package stbe

import (
	"math/rand/v2"

	"muppa/dbm"
	"muppa/ta"
)

// An archive holds concrete runs of one system that lead to as many locations, edges and
// values as random walks have found. Each new walk goes on from a run that few have
// repeated, so it gets to what lies deep (Ecoffet et al., "First return, then explore",
// 2021). That is done once for an origin, and serves all its mutants.
type archive struct {
	system *ta.System
	dice
	finds   map[change]*find
	all     []*find
	byPlace map[ta.Place][]*find
}

// A change is a new value of a cell. For a location, it also says where the process came from.
type change struct{ cell, from, to int32 }

// A find is some runs that end with one change. The first is the shortest.
type find struct {
	runs  [4]*run
	ends  [4]ta.Point
	times int // that the change has been made, or walked on from
}

// A run is its last step, and the run before that. The empty one is nil.
type run struct {
	before *run
	delay  dbm.Time
	target ta.StateID
	steps  int32
}

func (r *run) length() int32 {
	if r == nil {
		return 0
	}
	return r.steps
}

const (
	maxFinds   = 1 << 12 // of values, which a counter can multiply
	maxRun     = 1 << 12 // steps
	scoutSteps = 32
)

func (c *Checker) archiveOf(origin *ta.System) *archive {
	if c.archives[origin] == nil {
		if c.archives == nil || len(c.archives) >= maxOrigins {
			c.archives = map[*ta.System]*archive{}
		}
		c.archives[origin] = &archive{system: origin, dice: newDice(), finds: map[change]*find{}, byPlace: map[ta.Place][]*find{}}
	}
	return c.archives[origin]
}

// extend makes one more walk, and returns its work beyond that of the system.
func (a *archive) extend() (work int) {
	var r *run
	p, _ := a.system.Start()
	if len(a.all) > 0 && a.IntN(16) > 0 {
		f := a.rare(a.all)
		f.times++
		i := a.IntN(len(f.runs))
		r, p = f.runs[i], f.ends[i].Clone()
	}
	a.shake()
	for n := 0; n < scoutSteps && r.length() < maxRun; n++ {
		a.offers = a.offers.of(p)
		work += a.offers.work() + len(p.State.Cells())
		m, d := a.choose(p, func(*ta.Move) bool { return true })
		if m == nil || m.Action.Kind == ta.Error {
			break
		}
		before := p.State.Cells()
		p.Clocks.Delay(d)
		p, r = a.system.Take(p, m), &run{r, d, m.Target, r.length() + 1}
		a.note(before, m, p, r)
	}
	return work
}

// rare returns one of some finds, most likely one that is seldom made.
func (a *archive) rare(finds []*find) *find {
	f := finds[a.IntN(len(finds))]
	for range 3 {
		if other := finds[a.IntN(len(finds))]; other.times < f.times {
			f = other
		}
	}
	return f
}

func (a *archive) note(before []int32, m *ta.Move, p ta.Point, r *run) {
	cells, variables := p.State.Cells(), len(p.State.Variables())
	for cell, v := range cells[:variables] {
		if c := (change{cell: int32(cell), to: v}); v != before[cell] && (len(a.all) < maxFinds || a.finds[c] != nil) {
			a.keep(c, p, r)
		}
	}
	for _, process := range m.Processes {
		cell := variables + int(process)
		c := change{int32(cell), before[cell], cells[cell]}
		if !a.keep(c, p, r) {
			continue
		}
		for _, l := range [...]int32{c.from, c.to} {
			place := ta.Place{Process: process, Location: ta.LocationID(l)}
			a.byPlace[place] = append(a.byPlace[place], a.finds[c])
		}
	}
}

// keep offers a run to the find of a change, and reports whether that is new.
func (a *archive) keep(c change, p ta.Point, r *run) bool {
	f := a.finds[c]
	if f == nil {
		end := p.Clone()
		f = &find{runs: [...]*run{r, r, r, r}, ends: [...]ta.Point{end, end, end, end}}
		a.finds[c], a.all = f, append(a.all, f)
		return true
	}
	f.times++
	if shortest := f.runs[0].steps; r.steps < shortest {
		f.runs[0], f.ends[0] = r, p.Clone()
	} else if r.steps < 2*shortest+scoutSteps && a.IntN(min(f.times, 32)) == 0 {
		i := 1 + a.IntN(len(f.runs)-1)
		f.runs[i], f.ends[i] = r, p.Clone()
	}
	return false
}

// Dice make the random choices of walks, after Kiviriga, Larsen and Nyman (2021).
type dice struct {
	*rand.Rand
	offers      offers // of the point that a walk is at
	early, late int    // of 8 delays, how many are at either end of their windows
}

func newDice() dice { return dice{Rand: rand.New(rand.NewPCG(1, 1))} }

// shake changes how the next walk waits.
func (d *dice) shake() {
	d.early = d.IntN(9)
	d.late = d.IntN(9 - d.early)
}

// choose returns one of the moves on offer that a test accepts, or nil, and a delay for it.
func (d *dice) choose(p ta.Point, accepts func(*ta.Move) bool) (*ta.Move, dbm.Time) {
	var chosen *offer
	moves, seen := p.State.Moves(), 0
	for i := range d.offers {
		if o := &d.offers[i]; o.operator == Can && accepts(&moves[o.number]) {
			seen++
			if d.IntN(seen) == 0 {
				chosen = o
			}
		}
	}
	if chosen == nil {
		return nil, dbm.Time{}
	}
	part := d.Float64()
	if n := d.IntN(8); n < d.early {
		part = 0
	} else if n < d.early+d.late {
		part = 1
	}
	const longestWait = 14 // bits
	delay, ok := chosen.window.At(part, 1<<d.IntN(longestWait))
	if !ok {
		return nil, delay
	}
	return &moves[chosen.number], delay
}
