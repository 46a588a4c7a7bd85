package ta

import (
	"slices"
	"strconv"

	"muppa/dbm"
)

// Observed is what a reading sees of a discrete state.
type Observed struct {
	// values has one cell for each observation, then the numbers of those that fault.
	values []int32
	Timed  []TimedTruth
}

// A TimedTruth says at which clock values an observation is true.
type TimedTruth struct {
	Observation int
	Cases       [][]dbm.Constraint
}

// A Value is the value of an observation. A fault is a value of its own.
type Value struct {
	Number int32
	Fault  bool
}

func (v Value) String() string {
	if v.Fault {
		return "undefined"
	}
	return strconv.Itoa(int(v.Number))
}

// observe returns what the reading sees of the loaded state.
func (s *System) observe() Observed {
	var o Observed
	var faults []int32
	s.values = s.values[:0]
	for i := range s.reading.Observations {
		value, cases, timed := s.stepper.Observe(i)
		if value.Fault {
			faults = append(faults, int32(i))
		} else if timed {
			truth := TimedTruth{Observation: i}
			for _, c := range cases {
				truth.Cases = append(truth.Cases, s.store.constraints.Share(c))
			}
			o.Timed = append(o.Timed, truth)
		}
		s.values = append(s.values, value.Number)
	}
	s.values = append(s.values, faults...)
	o.values = s.store.numbers.Share(s.values)
	return o
}

// SameDiscrete reports whether o and other agree on all that does not depend on
// clocks. If so, their Timed lists name the same observations, provided that an
// observation compares clocks in both networks or in neither.
func (o *Observed) SameDiscrete(other *Observed) bool {
	return o == other || slices.Equal(o.values, other.values)
}

// Discrete returns the value of observation i of a state; 0 for a timed one.
func (st *State) Discrete(i int) Value {
	if st.Aborted() {
		return Value{Fault: true}
	}
	values := st.Observed().values
	return Value{values[i], slices.Contains(values[len(st.owner.reading.Observations):], int32(i))}
}

// Cases returns where observation i is true, if it depends on clocks.
func (o *Observed) Cases(i int) ([][]dbm.Constraint, bool) {
	for _, t := range o.Timed {
		if t.Observation == i {
			return t.Cases, true
		}
	}
	return nil, false
}
