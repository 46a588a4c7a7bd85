package ta

import (
	"slices"
	"sync"

	"muppa/dbm"
	"muppa/internal/engine/slab"
)

// A StateID numbers a discrete state. Systems that [System.SharesStates] give
// the same state the same number.
type StateID int32

// aborted is the sink that every error action leads to.
const aborted StateID = 0

// A space is what the systems of one origin and reading have in common.
type space struct {
	reading *Reading
	base    *System        // that of the origin
	access  *access        // nil until it is needed
	dead    *DeadVariables // that are reset in its states, if any
	reduced func() *space  // the like space in which they are; nil if there are none
	smaller *space         // that space, once it is made

	vectors [][]int32 // by StateID: the variables, then the locations
	table   []slot    // open addressing over vectors
	cells   slab.Slab[int32]
	effects effects

	stepper *Stepper
	loaded  *State // in the stepper
	values  []int32
}

type slot struct {
	hash uint32
	id   StateID // aborted marks a free slot
}

func newSpace(origin *Network, reading *Reading) *space {
	sp := &space{reading: reading, vectors: [][]int32{aborted: nil}, table: make([]slot, 64)}
	sp.base = &System{space: sp, sem: NewSemantics(origin, reading), net: origin}
	sp.stepper = NewStepper(sp.base.sem)
	sp.reduced = sync.OnceValue(func() *space {
		dead := sp.base.sem.DeadVariables()
		if dead == nil {
			return nil
		}
		sp.smaller = newSpace(origin, reading)
		sp.smaller.dead = dead
		return sp.smaller
	})
	return sp
}

// intern may change the vector.
func (sp *space) intern(vector []int32) StateID {
	sp.dead.Reset(vector)
	hash := uint32(slab.Hash(vector))
	mask := uint32(len(sp.table) - 1)
	i := hash & mask
	for ; sp.table[i].id != aborted; i = (i + 1) & mask {
		if s := sp.table[i]; s.hash == hash && slices.Equal(sp.vectors[s.id], vector) {
			return s.id
		}
	}
	id := StateID(len(sp.vectors))
	sp.vectors = append(sp.vectors, sp.cells.Clone(vector))
	sp.table[i] = slot{hash, id}
	if 2*len(sp.vectors) > len(sp.table) {
		sp.growTable()
	}
	return id
}

func (sp *space) growTable() {
	old := sp.table
	sp.table = make([]slot, 2*len(old))
	mask := uint32(len(sp.table) - 1)
	for _, s := range old {
		if s.id != aborted {
			i := s.hash & mask
			for sp.table[i].id != aborted {
				i = (i + 1) & mask
			}
			sp.table[i] = s
		}
	}
}

func (sp *space) bytes() int {
	if sp == nil {
		return 0
	}
	const perState = 24 + 8 // a vector's header and the base's pointer to its state
	return sp.cells.Bytes() + 8*len(sp.table) + perState*cap(sp.vectors) + sp.base.store.bytes() + sp.effects.bytes() + sp.smaller.bytes()
}

// store holds what a system has computed.
type store struct {
	states      slab.Slab[State]
	moves       slab.Slab[Move]
	constraints slab.Pool[dbm.Constraint]
	numbers     slab.Pool[int32]
}

func (s *store) bytes() int {
	return s.states.Bytes() + s.moves.Bytes() + s.constraints.Bytes() + s.numbers.Bytes()
}

// A Cache makes systems that share the states of their origin, so that a mutant
// computes only those that its edit touches. The cache and its systems serve one
// goroutine. The zero value is ready to use.
type Cache struct{ spaces []*space }

// maxSpaces covers two readings of two unrelated networks, twice over.
const maxSpaces = 8

// System returns the system of a network under a reading.
func (c *Cache) System(n *Network, r *Reading) *System {
	i := slices.IndexFunc(c.spaces, func(sp *space) bool {
		return sp.base.net == n.origin && sp.stepper.err == nil && (sp.smaller == nil || sp.smaller.stepper.err == nil) && sp.reading.Equal(r)
	})
	var sp *space
	if i < 0 {
		sp = newSpace(n.origin, r)
		c.spaces = c.spaces[max(0, len(c.spaces)+1-maxSpaces):]
	} else {
		sp = c.spaces[i]
		c.spaces = slices.Delete(c.spaces, i, i+1)
	}
	c.spaces = append(c.spaces, sp)
	return sp.system(n)
}

func (sp *space) system(n *Network) *System {
	if n == n.origin {
		return sp.base
	}
	return &System{space: sp, sem: sp.base.sem.Of(n), net: n}
}

// Reduced returns two systems that are bisimilar to those of a difference, and may be
// easier to compare. Their edits are [System.Canonical] and, where both allow it, their
// states have the dead variables of the origin reset.
func (d *Difference) Reduced() [2]*System {
	systems := [2]*System{d.a, d.b}
	for i, s := range systems {
		if n := s.Canonical(); n != s.net && n.origin == s.net.origin {
			systems[i] = s.system(n)
		}
	}
	if sp := d.a.reduced(); sp != nil && sp.dead.HoldFor(systems[0].sem) && sp.dead.HoldFor(systems[1].sem) {
		return [2]*System{sp.system(systems[0].net), sp.system(systems[1].net)}
	}
	return systems
}

// Bytes is about the memory that the cache holds.
func (c *Cache) Bytes() (n int) {
	for _, sp := range c.spaces {
		n += sp.bytes()
	}
	return n
}

// NewSystem returns a system that shares nothing.
func NewSystem(n *Network, r *Reading) *System { return new(Cache).System(n, r) }
