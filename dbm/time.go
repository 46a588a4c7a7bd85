package dbm

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Time is an exact decimal number of time units with up to 18 places.
type Time struct {
	whole    int64
	fraction int64 // in [0, unit)
}

const (
	places = 18
	unit   = 1e18
)

// Units returns n whole time units.
func Units(n int64) Time { return Time{whole: n} }

// ParseTime reads an unsigned decimal such as "20" or "0.25".
func ParseTime(text string) (Time, error) {
	whole, fraction, _ := strings.Cut(text, ".")
	fraction = strings.TrimRight(fraction, "0")
	if len(fraction) > places {
		return Time{}, fmt.Errorf("%s has more than %d decimal places", text, places)
	}
	w, errWhole := strconv.ParseUint(whole, 10, 45)
	f, errFraction := strconv.ParseUint(fraction+strings.Repeat("0", places-len(fraction)), 10, 63)
	if errWhole != nil || errFraction != nil {
		return Time{}, fmt.Errorf("%q is not a decimal number below %d", text, int64(MaxConstant))
	}
	return Time{int64(w), int64(f)}, nil
}

// Plus returns t + o.
func (t Time) Plus(o Time) Time {
	t = Time{t.whole + o.whole, t.fraction + o.fraction}
	if t.fraction >= unit {
		return Time{t.whole + 1, t.fraction - unit}
	}
	return t
}

// Minus returns t − o.
func (t Time) Minus(o Time) Time {
	t = Time{t.whole - o.whole, t.fraction - o.fraction}
	if t.fraction < 0 {
		return Time{t.whole - 1, t.fraction + unit}
	}
	return t
}

// Compare returns -1, 0 or 1 as t is less than, equal to or greater than o.
func (t Time) Compare(o Time) int {
	return cmp.Or(cmp.Compare(t.whole, o.whole), cmp.Compare(t.fraction, o.fraction))
}

// Next returns the least Time above t.
func (t Time) Next() Time { return t.Plus(Time{0, 1}) }

// IsZero reports whether t is 0.
func (t Time) IsZero() bool { return t == Time{} }

// String writes a time that is not negative with as few digits as are exact.
func (t Time) String() string {
	if t.fraction == 0 {
		return strconv.FormatInt(t.whole, 10)
	}
	return strings.TrimRight(fmt.Sprintf("%d.%018d", t.whole, t.fraction), "0")
}

// MarshalJSON writes the exact decimal as a JSON number.
func (t Time) MarshalJSON() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalJSON reads what [Time.MarshalJSON] writes.
func (t *Time) UnmarshalJSON(number []byte) (err error) {
	*t, err = ParseTime(string(number))
	return err
}

// A Valuation gives each clock a value; that of the reference clock is 0.
type Valuation []Time

// Satisfies reports whether all the constraints hold.
func (v Valuation) Satisfies(constraints ...Constraint) bool {
	for _, c := range constraints {
		d := v[c.I].Minus(v[c.J])
		// The tightest bound that d meets is "≤ d" if d is whole, else "< ⌈d⌉".
		tightest := AtMost(d.whole)
		if d.fraction != 0 {
			tightest++
		}
		if tightest > c.Bound {
			return false
		}
	}
	return true
}

// Delay advances every clock by d.
func (v Valuation) Delay(d Time) {
	for i := 1; i < len(v); i++ {
		v[i] = v[i].Plus(d)
	}
}

// Contains reports whether v is in z.
func (z Zone) Contains(v Valuation) bool {
	for i := range Clock(z.n) {
		for j := range Clock(z.n) {
			if !v.Satisfies(Constraint{i, j, z.At(i, j)}) {
				return false
			}
		}
	}
	return true
}
