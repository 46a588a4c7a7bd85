package dbm

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) Time {
	t.Helper()
	d, err := ParseTime(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTimeIsReadAndWritten(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "20": "20", "100.": "100", "007.250": "7.25", "10.0": "10",
		"0.000000000000000001": "0.000000000000000001", "1.5" + strings.Repeat("0", 30): "1.5",
	} {
		d := mustParse(t, text)
		if number, err := json.Marshal(d); d.String() != want || string(number) != want || err != nil {
			t.Errorf("%s is written as %s and %s (%v), want %s", text, d, number, err, want)
		}
	}
	for _, text := range []string{"", ".", "-1", "+1", "1.-5", "1e3", "1.2.3", "1_0", "one", "0.0000000000000000001", "35184372088832"} {
		if d, err := ParseTime(text); err == nil {
			t.Errorf("%q is read as %s", text, d)
		}
	}
}

func TestTimeIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() Time {
		return Time{[...]int64{0, 1, rng.Int64N(MaxConstant)}[rng.IntN(3)], [...]int64{0, 1, unit / 2, unit - 1, rng.Int64N(unit)}[rng.IntN(5)]}
	}
	exact := func(d Time) *big.Rat {
		if d.fraction < 0 || d.fraction >= unit {
			t.Fatalf("%#v has its fraction out of range", d)
		}
		r := big.NewRat(d.fraction, unit)
		return r.Add(r, big.NewRat(d.whole, 1))
	}
	for range 5000 {
		a, b := random(), random()
		if exact(a.Plus(b)).Cmp(new(big.Rat).Add(exact(a), exact(b))) != 0 ||
			exact(a.Minus(b)).Cmp(new(big.Rat).Sub(exact(a), exact(b))) != 0 ||
			a.Compare(b) != exact(a).Cmp(exact(b)) || a.Next().Minus(a) != (Time{0, 1}) || mustParse(t, a.String()) != a {
			t.Fatalf("wrong arithmetic on %s and %s", a, b)
		}
	}
}

func TestValuations(t *testing.T) {
	eachTrial(t, func(t *trial) {
		z, constraints := t.zone(), t.constraints(2)
		if t.somewhere(func(p point) bool {
			return z.Contains(p.valuation()) != p.in(z) || p.valuation().Satisfies(constraints...) != p.meetsAll(constraints)
		}) {
			t.Errorf("Contains is wrong about %v, or Satisfies about %v", z, constraints)
		}
	})
}

func TestPickedDelaysLeadIntoTheZone(t *testing.T) {
	eachTrial(t, func(t *trial) {
		z := t.zone()
		for range 50 {
			p := t.grid[t.IntN(len(t.grid))]
			var delays []int64
			for d := range int64(8 * (largest*t.dim + 1)) {
				if p.shifted(d).in(z) {
					delays = append(delays, d)
				}
			}
			if len(delays) == 0 {
				continue
			}
			// A window that starts on the grid is closed there, and no delay is earlier.
			first := delays[0]
			for _, grain := range Grains() {
				if d := t.pick(z, p, z.Window(p.valuation()), grain); first%2 == 0 && d != quarters(first/2) {
					t.Errorf("picked %s from %v eighths into %v, want %d eighths", d, p, z, first)
				}
				if delays[len(delays)-1] > 0 && t.pick(z, p, z.Window(p.valuation()).Positive(), grain).IsZero() {
					t.Errorf("picked 0 as a positive delay from %v eighths into %v", p, z)
				}
			}
		}
	})
}

func (t *trial) pick(z Zone, p point, w Window, grain Grain) Time {
	t.Helper()
	d, ok := w.Pick(grain)
	v := p.valuation()
	if v.Delay(d); !ok || d.Compare(Time{}) < 0 || !z.Contains(v) {
		t.Errorf("%s (%t) does not lead from %v eighths into %v", d, ok, p, z)
	}
	return d
}

func TestPickTakesFewDigits(t *testing.T) {
	for _, c := range []struct {
		low, high string // an open window
		want      string // empty if there is no delay
	}{
		{"1", "5", "2"},
		{"1", "2", "1.5"},
		{"1.5", "2", "1.6"},
		{"0.97", "1", "0.98"},
		{"0", "0.000000000000000002", "0.000000000000000001"},
		{"0", "0.000000000000000001", ""},
	} {
		w := Window{low: mustParse(t, c.low), high: mustParse(t, c.high), openLow: true, openHigh: true, bounded: true}
		if d, ok := w.Pick(Grains()[0]); ok != (c.want != "") || ok && d.String() != c.want {
			t.Errorf("between %s and %s: picked %s (%t), want %q", c.low, c.high, d, ok, c.want)
		}
	}
}
