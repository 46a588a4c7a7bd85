package ta

import (
	"slices"
	"strconv"

	"muppa/dbm"
	"muppa/ta/expr"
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

func (s *System) observe() Observed {
	var o Observed
	values := s.values[:0]
	var faults []int32
	for i := range s.reading.Observations {
		observation := &s.reading.Observations[i]
		var v int64
		fault := expr.None
		if observation.Value != nil {
			v, fault = s.run(observation.Value)
		} else if len(observation.Cases) > 0 {
			var cases [][]dbm.Constraint
			if cases, fault = s.evaluateCases(observation.Cases); fault == expr.None {
				o.Timed = append(o.Timed, TimedTruth{i, cases})
			}
		}
		if fault != expr.None || observation.Value == nil && len(observation.Cases) == 0 {
			v, faults = 0, append(faults, int32(i))
		}
		values = append(values, int32(v))
	}
	values = append(values, faults...)
	s.values = values
	o.values = s.store.numbers.Share(s.values)
	return o
}

func (s *System) evaluateCases(conditions []Condition) (cases [][]dbm.Constraint, fault expr.Fault) {
	for _, c := range conditions {
		var holds bool
		if s.invariant, holds, fault = s.evaluate(s.invariant[:0], c); fault != expr.None {
			return nil, fault
		}
		if holds {
			cases = append(cases, s.store.constraints.Share(s.invariant))
		}
	}
	return cases, expr.None
}

// SameDiscrete reports whether o and other agree on all that does not depend on
// clocks. If so, their Timed lists name the same observations, provided that an
// observation compares clocks in both networks or in neither.
func (o *Observed) SameDiscrete(other *Observed) bool {
	return o == other || slices.Equal(o.values, other.values)
}

// Equal reports whether o and other are plainly the same at all clock values.
func (o *Observed) Equal(other *Observed) bool {
	return o.SameDiscrete(other) && slices.EqualFunc(o.Timed, other.Timed, func(a, b TimedTruth) bool {
		return slices.EqualFunc(a.Cases, b.Cases, slices.Equal)
	})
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

// Faults reports whether some observation faults in a state.
func (st *State) Faults() bool {
	return len(st.Observed().values) > len(st.owner.reading.Observations)
}
