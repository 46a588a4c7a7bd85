package cdl

import (
	"fmt"
	"math"
	"strings"
)

// Bound is one end of an interval. A strict bound leaves Value itself out.
type Bound struct {
	Value  int
	Strict bool
}

// Interval is a set of values of an observer's clock. The zero Interval is all of [0, inf).
type Interval struct {
	Lower   Bound
	Upper   Bound // meaningful only if Bounded
	Bounded bool
}

// cut is a place between two clock values: 2n lies just below n, and 2n+1 just above it. Every
// interval runs from one cut to another, so strictness needs no cases of its own.
type cut int64

const never cut = math.MaxInt64

func (in Interval) from() cut {
	if in.Lower.Strict {
		return 2*cut(in.Lower.Value) + 1
	}
	return 2 * cut(in.Lower.Value)
}

func (in Interval) to() cut {
	switch {
	case !in.Bounded:
		return never
	case in.Upper.Strict:
		return 2 * cut(in.Upper.Value)
	}
	return 2*cut(in.Upper.Value) + 1
}

// between returns the values between two cuts, and whether there are any.
func between(from, to cut) (Interval, bool) {
	if from >= to {
		return Interval{}, false
	}
	in := Interval{Lower: Bound{Value: int(from / 2), Strict: from%2 == 1}}
	if to != never {
		in.Bounded, in.Upper = true, Bound{Value: int(to / 2), Strict: to%2 == 0}
	}
	return in, true
}

// early returns the values below the interval, and whether there are any.
func (in Interval) early() (Interval, bool) { return between(0, in.from()) }

// late returns the values above the interval, and whether there are any.
func (in Interval) late() (Interval, bool) { return between(in.to(), never) }

// guard writes the interval as a UPPAAL guard on clock. All of [0, inf) needs none.
func (in Interval) guard(clock string) string {
	var parts []string
	compare := func(operator string, b Bound) {
		if !b.Strict {
			operator += "="
		}
		parts = append(parts, fmt.Sprintf("%s %s %d", clock, operator, b.Value))
	}
	if in.from() > 0 {
		compare(">", in.Lower)
	}
	if in.Bounded {
		compare("<", in.Upper)
	}
	return strings.Join(parts, " && ")
}
