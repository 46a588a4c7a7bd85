package expr

import "math"

// A Fault is why code stopped. All but [TooLong] abort UPPAAL too.
type Fault uint8

// The faults.
const (
	None Fault = iota
	OutOfRange
	BadIndex
	DivisionByZero
	BadShift
	Overflow
	NegativeClock
	FailedAssertion
	TooLong
)

func (f Fault) String() string {
	return [...]string{
		"no fault", "a value is out of range", "an array index is out of range", "division by zero",
		"a negative shift count or exponent", "a result does not fit in 32 bits", "a clock is set to a negative value",
		"an assertion fails", "a function call takes too many steps",
	}[f]
}

// Apply computes a binary operation from [Add] to [Max].
func Apply(op Op, a, b int64) (int64, Fault) {
	switch op {
	case Add:
		return fit(a + b)
	case Sub:
		return fit(a - b)
	case Mul:
		return fit(a * b)
	case Div, Mod:
		if b == 0 {
			return 0, DivisionByZero
		}
		if op == Mod {
			return a % b, None
		}
		return fit(a / b)
	case Pow:
		return power(a, b)
	case Shl:
		return shiftLeft(a, b)
	case Shr:
		if b < 0 {
			return 0, BadShift
		}
		return a >> b, None
	case BitAnd:
		return a & b, None
	case BitOr:
		return a | b, None
	case BitXor:
		return a ^ b, None
	case Less:
		return Truth(a < b), None
	case LessEq:
		return Truth(a <= b), None
	case Eq:
		return Truth(a == b), None
	case NotEq:
		return Truth(a != b), None
	case Min:
		return min(a, b), None
	default:
		return max(a, b), None
	}
}

// Truth is 1 for true and 0 for false.
func Truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func fit(v int64) (int64, Fault) {
	if v != int64(int32(v)) {
		return 0, Overflow
	}
	return v, None
}

func shiftLeft(a, b int64) (int64, Fault) {
	if b < 0 {
		return 0, BadShift
	}
	v := a << min(b, 32)
	if v == math.MaxInt32+1 {
		return v, None // models write the largest integer as (1 << 31) - 1
	}
	return fit(v)
}

func power(base, exponent int64) (int64, Fault) {
	if exponent < 0 {
		return 0, BadShift
	}
	// Only 0, 1 and -1 survive 32 multiplications, and for them parity decides.
	v, fault := int64(1), None
	for n := min(exponent, 32+exponent%2); n > 0 && fault == None; n-- {
		v, fault = fit(v * base)
	}
	return v, fault
}
