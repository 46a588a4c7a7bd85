package testgen

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/format/tron"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// The random traces have delays that are multiples of half a unit.
const half = oracle.Unit / 2

// A moment is a concrete state at some time within a step of a trace.
type moment struct {
	oracle.State
	step   int
	waited int64
}

// spread returns the one moment that stands for a region of half units, and a
// delay that leads into the next region. Time is bounded, so there are finitely
// many regions with no ceiling.
func (m moment) spread(clocks int) (moment, int64) {
	const gap = half / 16
	values := []*int64{&m.waited}
	for x := range clocks {
		values = append(values, &m.Clocks[x])
	}
	fractions, delay := []int64{0}, int64(0)
	for _, v := range values {
		if fractions = append(fractions, *v%half); *v%half == 0 {
			delay = gap / 2
		}
	}
	slices.Sort(fractions)
	fractions = slices.Compact(fractions)
	for _, v := range values {
		*v += gap*int64(slices.Index(fractions, *v%half)) - *v%half
	}
	if delay == 0 {
		delay = half - gap*int64(len(fractions)-1)
	}
	return m, delay
}

// slowlyPerforms searches the regions, on the oracle's own semantics.
func slowlyPerforms(t *testing.T, s *oracle.System, trace tron.Trace) (performs, known bool) {
	start, legal := s.Start()
	if !legal {
		return false, true
	}
	seen := map[moment]bool{}
	for stack := []moment{{State: start}}; len(stack) > 0 && len(seen) < 3000; {
		m, delay := stack[len(stack)-1].spread(s.Clocks)
		if stack = stack[:len(stack)-1]; m.step == len(trace) {
			return true, true
		}
		if name, due := trace[m.step].Action, m.waited == rig.Delay(t, trace[m.step].Delay); !seen[m] {
			seen[m] = true
			if later, can := s.Delay(m.State, delay); can && !due {
				stack = append(stack, moment{later, m.step, m.waited + delay})
			} else if due && name == "" {
				return true, true
			}
			for _, move := range s.Moves(m.State) {
				if move.Action == "tau" {
					stack = append(stack, moment{move.Target, m.step, m.waited})
				} else if due && move.Action != "error" && slices.Contains(spellings(move.Action), name) {
					stack = append(stack, moment{move.Target, m.step + 1, 0})
				}
			}
		}
		if len(stack) == 0 {
			return false, true
		}
	}
	return false, false
}

func spellings(action string) []string {
	return []string{
		strings.NewReplacer("[", "_", "]", "", "!", "", "?", "").Replace(action),
		strings.NewReplacer("[", "_", "]", "", "!", "_out", "?", "_in").Replace(action),
	}
}

// randomTrace returns the trace of a short walk on the oracle, often with a fault.
func randomTrace(t *testing.T, random *rand.Rand, s *oracle.System) tron.Trace {
	var trace tron.Trace
	delays := []dbm.Time{{}, {}, units(t, "0.5"), dbm.Units(1), units(t, "1.5"), dbm.Units(2)}
	st, _ := s.Start()
	for range 1 + random.IntN(7) {
		d := delays[random.IntN(len(delays))]
		if later, can := s.Delay(st, rig.Delay(t, d)); can || random.IntN(6) == 0 {
			if trace = trace.Then(d, ""); can {
				st = later
			}
		}
		moves := slices.DeleteFunc(s.Moves(st), func(m oracle.Move) bool { return m.Action == "error" })
		if len(moves) > 0 {
			m := moves[random.IntN(len(moves))]
			if st = m.Target; m.Action != "tau" {
				trace = trace.Then(dbm.Time{}, spellings(m.Action)[random.IntN(2)])
			}
		}
	}
	if len(trace) > 0 && random.IntN(2) == 0 {
		i, j := random.IntN(len(trace)), random.IntN(len(trace))
		if trace[i].Delay = delays[random.IntN(len(delays))]; trace[i].Action != "" && trace[j].Action != "" {
			trace[i].Action = trace[j].Action
		}
	}
	return trace
}

func units(tb testing.TB, text string) dbm.Time {
	d, err := dbm.ParseTime(text)
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

func benchOf(tb testing.TB, base ta.Model, mutants []*ta.Network, o Options) *Bench {
	tb.Helper()
	b, err := NewBench(base, mutants, o)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func TestPointsAndZonesAgreeWithRegions(t *testing.T) {
	t.Parallel()
	var p performer // shared, so that anything left over from a run shows
	tally := rig.Tally{}
	for g := range rig.Generators(t, 150) {
		n := g.Network()
		regions := &oracle.System{Network: n, View: g.View(n)}
		subject := rig.Compile(t, regions)
		b := benchOf(t, subject.Model, nil, Options{})
		system := ta.NewSystem(b.base, b.plain)
		for range 12 {
			trace := randomTrace(t, g.Rand, regions)
			want, known := slowlyPerforms(t, regions, trace)
			if !known {
				tally["too large"]++
				continue
			}
			s := b.alphabet.script(trace)
			attempts := map[string]attempt{"zones": p.zones.run(t.Context(), system, s, explore.Budget{}, watcher{})}
			way := "zones"
			if a, decided := p.onPoints(system, s, watcher{}); decided {
				attempts["points"], way = a, "points"
			}
			tally[way+" "+string(markOf(attempts[way]))]++
			for way, a := range attempts {
				if a.err != nil || a.performs != want {
					t.Fatalf("on %s: %+v, want %t\n%s%s", way, a, want, trace, subject)
				}
				if !want {
					if prefix, _ := slowlyPerforms(t, regions, trace[:min(len(trace), a.steps+1)]); prefix {
						t.Fatalf("on %s: it gets beyond step %d\n%s%s", way, a.steps, trace, subject)
					}
				}
			}
		}
	}
	tally.Require(t, 30, "points must-allow", "points must-forbid", "zones must-allow", "zones must-forbid")
}

// The kills of a suite, and of random traces, are those that a run on each mutant's
// own file gives, with no footprint and nothing shared.
func TestKillsAgreeWithSeparateRuns(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 25) {
		n := g.Network()
		regions := &oracle.System{Network: n, View: g.View(n)}
		subject := rig.Compile(t, regions)
		mutants := slices.DeleteFunc(subject.Mutants(t, g, 15), func(m rig.Mutant) bool {
			_, legal := m.Apart.System().Initial()
			return !legal
		})
		var networks []*ta.Network
		for _, m := range mutants {
			networks = append(networks, m.Shared.Network)
		}
		b := benchOf(t, subject.Model, networks, Options{Jobs: 2, Budget: explore.Budget{States: 3000}})
		tests, misses := b.Generate(t.Context())
		var traces []tron.Trace
		for _, test := range tests {
			traces = append(traces, test.Trace)
		}
		for range 10 {
			traces = append(traces, randomTrace(t, g.Rand, regions))
		}
		results, undecided := b.Run(t.Context(), traces)
		for k, r := range results {
			for m, mutant := range mutants {
				a := new(performer).perform(t.Context(), ta.NewSystem(mutant.Apart.Network, b.plain), b.alphabet.script(traces[k]), b.budget, nil)
				if a.err != nil || undecided[m] != nil {
					continue
				}
				kills := markOf(a) != r.Base
				proved := slices.ContainsFunc(misses, func(miss Miss) bool { return miss.Mutant == m && miss.Cause == ObservedState })
				claimed := k < len(tests) && slices.Contains(tests[k].Kills, m)
				if kills != slices.Contains(r.Kills, m) || kills && proved || claimed && (!kills || tests[k].Mark != r.Base) {
					t.Fatalf("kills: %t, proved not to: %t, claimed to: %t, %+v\n%s%s\n%s", kills, proved, claimed, r, traces[k], subject, mutant.Apart)
				}
			}
		}
		tally["missed"] += len(misses)
		tally["killed"] += len(mutants) - len(misses)
	}
	tally.Require(t, 50, "missed", "killed")
}
