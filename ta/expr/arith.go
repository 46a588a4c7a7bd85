package expr

// A Fault is why code stopped. Unless it [Fault.IsLimit], UPPAAL aborts too.
type Fault uint8

// The faults.
const (
	None Fault = iota
	OutOfRange
	BadIndex
	DivisionByZero
	BadShift
	NegativeClock
	FailedAssertion
	TooLong
	Unplaced
)

// IsLimit reports whether muppa gave up, so that nothing may be concluded.
func (f Fault) IsLimit() bool { return f >= TooLong }

func (f Fault) String() string {
	return [...]string{
		"no fault", "a value is out of range", "an array index is out of range", "division by zero",
		"a negative shift count or exponent", "a clock is set to a negative value",
		"an assertion fails", "a function call takes too many steps",
		"a disjunction of clocks and data faults at some clock values only",
	}[f]
}

// Apply computes a binary operation from [Add] to [Max]. A result beyond 32 bits wraps.
func Apply(op Op, a, b int64) (int64, Fault) {
	switch op {
	case Add:
		return wrap(a + b), None
	case Sub:
		return wrap(a - b), None
	case Mul:
		return wrap(a * b), None
	case Div, Mod:
		if b == 0 {
			return 0, DivisionByZero
		}
		if op == Mod {
			return a % b, None
		}
		return wrap(a / b), None
	case Pow:
		return power(a, b)
	case Shl:
		if b < 0 {
			return 0, BadShift
		}
		return wrap(a << b), None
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

func wrap(v int64) int64 { return int64(int32(v)) }

func power(base, exponent int64) (int64, Fault) {
	if exponent < 0 {
		return 0, BadShift
	}
	v := int64(1)
	for ; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			v = wrap(v * base)
		}
		base = wrap(base * base)
	}
	return v, None
}
