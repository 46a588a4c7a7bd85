package explore

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/store"
	"muppa/ta"
)

// A Path is a sequence of discrete states from the initial one, which some run may follow.
type Path struct {
	States [][]int32
	// Movers has, for each state, the first process of the move to it, or [ta.AnyProcess].
	Movers []ta.ProcessID
	// Loop is the position of the state that follows the last one, or -1.
	Loop int

	dead *ta.DeadVariables
}

// Has reports whether the state at a position stands for one with some cells.
func (p *Path) Has(position int, cells []int32) bool { return p.dead.Same(p.States[position], cells) }

// PathTo returns the path on which a vertex was found. The search must not be running.
func (s *Search) PathTo(v Vertex) *Path {
	var vertices []Vertex
	for ; v != 0; v = s.vertex(v).parent() {
		vertices = append(vertices, v)
	}
	slices.Reverse(vertices)
	path, packer := &Path{Loop: -1, dead: s.Dead}, s.reader()
	var orbits *orbits
	var actual permutation // takes a representative to the state that the run is in
	if s.Symmetry != nil {
		orbits = newOrbits(s.Symmetry, s.Semantics.Clocks())
		actual = orbits.identity()
	}
	for _, v := range vertices {
		record := s.vertex(v)
		cells, mover := s.cellsOf(packer, v), record.mover()
		if orbits != nil {
			if mover != ta.AnyProcess {
				mover = ta.ProcessID(orbits.moved(actual, int(mover), orbits.Processes[mover]))
			}
			actual = orbits.undoing(s.heap.Run(store.Ref(record[2])), actual)
			cells = orbits.apply(nil, actual, cells)
		}
		path.States, path.Movers = append(path.States, cells), append(path.Movers, mover)
	}
	return path
}

// reader returns a packer that only unpacks.
func (s *Search) reader() *store.Packer {
	return store.NewPacker(s.codec, &store.Allocator{Heap: s.heap}, nil)
}

func (s *Search) cellsOf(reader *store.Packer, v Vertex) []int32 {
	reader.Unpack(s.state(s.vertex(v).state()).key())
	return slices.Clone(reader.Cells[:len(reader.Cells)-1])
}

// Along returns a monitor that is like another, but lets a system make only the moves
// of a path, and error actions. Of its states, the position is the quotient by the
// number of the other's, and the other's state is the remainder.
func Along(path *Path, inner Monitor) Monitor { return &along{Monitor: inner, path: path} }

type along struct {
	Monitor
	path      *Path
	reactions []Reaction
}

func (a *along) States() int { return len(a.path.States) * a.Monitor.States() }

func (a *along) Bounds(state int, bounds []dbm.LUBounds) {
	a.Monitor.Bounds(state%a.Monitor.States(), bounds)
}

func (a *along) Step(state int, from []int32, move *ta.Effect, to []int32) []Reaction {
	size, next := a.Monitor.States(), 0
	if to != nil {
		next = state/size + 1
		mover := ta.AnyProcess
		if next == len(a.path.States) {
			next = a.path.Loop
		} else {
			mover = a.path.Movers[next]
		}
		if next < 0 || mover != ta.AnyProcess && mover != move.Processes[0] || !a.path.Has(next, to) {
			return nil
		}
	}
	a.reactions = append(a.reactions[:0], a.Monitor.Step(state%size, from, move, to)...)
	for i := range a.reactions {
		a.reactions[i].State += next * size
	}
	return a.reactions
}
