package ta

// A Symmetry lists the scalar sets whose every permutation is an automorphism of
// the closed system's transition relation, aborts included, up to the names of
// channels (Hendriks et al., "Adding Symmetry Reduction to Uppaal", 2003). The
// initial state need not be symmetric.
//
// A permutation moves variables, clocks and processes as their coordinates say, and
// maps the value of each variable that holds a set.
type Symmetry struct {
	Sizes []int32 // by scalar set

	// By variable cell, clock and process; nil for what no permutation moves.
	Variables, Clocks, Processes [][]Coordinate

	Holds []int32 // by variable cell: the set whose values it holds, or -1
}

// A Coordinate says that an item belongs to one value of a scalar set. A permutation
// p moves the item at position i by the sum of (p[Set][Value] − Value) × Stride over
// its coordinates.
type Coordinate struct{ Set, Value, Stride int32 }

// Symmetry returns the symmetry that the network is proved to have, nil if none.
func (n *Network) Symmetry() *Symmetry { return n.symmetry }

// SetSymmetry gives a network that nothing uses yet a symmetry, which the caller
// has proved.
func (n *Network) SetSymmetry(s *Symmetry) { n.symmetry = s }
