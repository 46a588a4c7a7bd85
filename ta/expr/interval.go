package expr

import "math"

// An interval holds the integers from low to high that are a multiple of stride
// apart. The stride keeps the columns of a matrix apart; it is 0 for one integer.
type interval struct{ low, high, stride int64 }

func exactly(v int64) interval { return interval{v, v, 0} }

func between(low, high int64) interval { return interval{low, high, min(1, high-low)} }

func (r Range) interval() interval { return between(int64(r.Low), int64(max(r.Low, r.High))) }

func (a interval) exact() bool { return a.low == a.high }

func (a interval) inside(r Range) bool { return r.Contains(a.low) && r.Contains(a.high) }

func (a interval) mayBeZero() bool { return a.low <= 0 && 0 <= a.high }

func (a interval) isZero() bool { return a == interval{} }

func (a interval) join(b interval) interval {
	return interval{min(a.low, b.low), max(a.high, b.high), gcd(gcd(a.stride, b.stride), max(a.low-b.low, b.low-a.low))}
}

// clamp returns the part of a that is in r, or an end of r if there is none.
func (a interval) clamp(r Range) interval {
	if a.inside(r) {
		return a
	}
	low, high := int64(r.Low), int64(r.High)
	return between(min(max(a.low, low), high), min(max(a.high, low), high))
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// apply returns an interval with every result of [Apply], and whether it may fault.
func (a interval) apply(op Op, b interval) (result interval, mayFault bool) {
	if a.exact() && b.exact() {
		v, fault := Apply(op, a.low, b.low)
		return exactly(v), fault != None
	}
	result = AnyInt().interval()
	largest := max(a.high, -a.low)
	switch op {
	case Add:
		result = interval{a.low + b.low, a.high + b.high, gcd(a.stride, b.stride)}
	case Sub:
		result = between(a.low-b.high, a.high-b.low)
	case Mul:
		w, x, y, z := a.low*b.low, a.low*b.high, a.high*b.low, a.high*b.high
		result = between(min(w, x, y, z), max(w, x, y, z))
	case Div:
		result, mayFault = between(-largest, largest), b.mayBeZero()
		if b.exact() && b.low > 0 {
			result = between(a.low/b.low, a.high/b.low)
		}
	case Mod:
		rest := max(0, b.high-1, -b.low-1)
		result, mayFault = between(max(min(a.low, 0), -rest), min(max(a.high, 0), rest)), b.mayBeZero()
	case Pow, Shl, Shr:
		mayFault = b.low < 0
	case BitAnd:
		if b.low >= 0 {
			result = between(0, b.high)
		}
	case Less, LessEq, Eq, NotEq:
		result = between(0, 1)
	case Min:
		result = between(min(a.low, b.low), min(a.high, b.high))
	case Max:
		result = between(max(a.low, b.low), max(a.high, b.high))
	}
	if result.low < math.MinInt32 || result.high > math.MaxInt32 {
		result = AnyInt().interval() // it may wrap
	}
	return result, mayFault
}
