package explore

import "muppa/dbm"

// An Extrapolation says how much the forward pass forgets. Each gives the same answers,
// but they differ widely in where they spend their time.
type Extrapolation uint8

// The extrapolations, from the one with the most zones to the one with the fewest.
const (
	// Symmetric also keeps where guards fail, so that hardly anything is left to the
	// backward pass: no deadlock, for one, is made up.
	Symmetric Extrapolation = iota
	// Usual keeps what decides which guards and observations can hold.
	Usual
	// Unobserved keeps what decides which guards can hold.
	Unobserved
)

// observes reports whether the limits should count the observations of clocks.
func (w Extrapolation) observes() bool { return w <= Usual }

// apply changes the limits of a node.
func (w Extrapolation) apply(limits []dbm.LUBounds) {
	for dim := 0; dim < len(limits) && w == Symmetric; dim++ {
		limits[dim] = limits[dim].Symmetric()
	}
}
