package dbm

// A Window is a non-empty interval of delays.
type Window struct {
	low, high         Time
	openLow, openHigh bool
	bounded           bool
}

// Always is the window of all delays.
func Always() Window { return Window{} }

// Only returns the window of one delay.
func Only(d Time) Window { return Window{low: d, high: d, bounded: true} }

// Window returns the delays that lead from v into z, given that some do.
func (z Zone) Window(v Valuation) Window {
	var w Window
	for x := Clock(1); int(x) < z.n; x++ {
		w.narrow(v, Constraint{J: x, Bound: z.At(0, x)})
		if b := z.At(x, 0); b != Infinity {
			w.narrow(v, Constraint{I: x, Bound: b})
		}
	}
	return w
}

// Where returns the delays of w after which v satisfies some constraints, if there are any.
func (w Window) Where(v Valuation, constraints []Constraint) (Window, bool) {
	for _, c := range constraints {
		if (c.I == 0) != (c.J == 0) {
			w.narrow(v, c)
		} else if !v.Satisfies(c) {
			return w, false
		}
	}
	return w, !w.empty()
}

// narrow applies a lower or an upper bound on one clock.
func (w *Window) narrow(v Valuation, c Constraint) {
	if c.I == 0 {
		w.from(Units(-c.Bound.Constant()).Minus(v[c.J]), c.Bound.Strict())
	} else {
		w.until(Units(c.Bound.Constant()).Minus(v[c.I]), c.Bound.Strict())
	}
}

func (w *Window) from(low Time, open bool) {
	if order := low.Compare(w.low); order > 0 || order == 0 && open {
		w.low, w.openLow = low, open
	}
}

func (w *Window) until(high Time, open bool) {
	if order := high.Compare(w.high); !w.bounded || order < 0 || order == 0 && open {
		w.high, w.openHigh, w.bounded = high, open, true
	}
}

func (w Window) empty() bool {
	order := w.low.Compare(w.high)
	return w.bounded && (order > 0 || order == 0 && (w.openLow || w.openHigh))
}

// Contains reports whether a delay is in w.
func (w Window) Contains(d Time) bool {
	w.from(d, false)
	w.until(d, false)
	return !w.empty()
}

// Minus appends the parts of w that are not in o.
func (w Window) Minus(out []Window, o Window) []Window {
	before, after := w, w
	before.until(o.low, !o.openLow)
	after.from(o.high, !o.openHigh)
	if !before.empty() {
		out = append(out, before)
	}
	if o.bounded && !after.empty() {
		out = append(out, after)
	}
	return out
}

// At returns a delay with few digits that lies about a part of the way through w: for 0
// at its start, and for 1 at its end. A window with no end counts as lasting for a span.
func (w Window) At(part float64, span int64) (Time, bool) {
	const step = unit / 100
	end := w.high
	if !w.bounded {
		end = w.low.Plus(Units(span))
	} else if w.openHigh {
		end = end.Minus(Time{0, step})
	}
	length := end.Minus(w.low)
	steps := int64(part * (float64(length.whole)*(unit/step) + float64(length.fraction/step)))
	d := w.low.Plus(Time{steps / (unit / step), steps % (unit / step) * step})
	if part == 1 {
		d = end
	}
	if steps > 0 && w.Contains(d) {
		return d, true
	}
	return w.Pick(step)
}

// Positive returns w without the delay 0, given that it has another.
func (w Window) Positive() Window {
	w.openLow = w.openLow || w.low.IsZero()
	return w
}

// A Grain is the coarsest step that [Window.Pick] takes past an open end.
type Grain int64

// Grains lists the grains to try in turn. The first gives delays that read
// well. A run that squeezes hundreds of steps into one time unit uses up its
// decimal places, and needs a later one.
func Grains() []Grain { return []Grain{unit, unit / 1e6, unit / 1e12} }

// Pick returns an early delay of w with few digits. It fails only if w holds no
// number with 18 decimal places.
func (w Window) Pick(coarsest Grain) (Time, bool) {
	if !w.openLow {
		return w.low, true
	}
	for step := int64(coarsest); step > 0; step /= 10 {
		for _, size := range [2]int64{step, step / 2} {
			if size == 0 {
				break
			}
			d := Time{w.low.whole, w.low.fraction - w.low.fraction%size}.Plus(Time{0, size})
			if order := d.Compare(w.high); !w.bounded || order < 0 || order == 0 && !w.openHigh {
				return d, true
			}
		}
	}
	return Time{}, false
}
