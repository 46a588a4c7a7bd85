// Package rig feeds the networks of package oracle, and small written ones, to the
// code under test.
//
// Random tests run a few seeds by default. MUPPA_SEEDS=20000 runs that many, and
// MUPPA_SEEDS=17-18 only seed 17.
package rig

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/oracle"
	"muppa/mutate"
	"muppa/ta"
	"muppa/uppaal"
	"muppa/uppaal/compile"
)

// shortPart is the part of the seeds that a short run takes, as under the race detector.
const shortPart = 6

// Generators yields one generator for each seed, and stops at the first failure.
func Generators(tb testing.TB, usual int) iter.Seq[*oracle.Generator] {
	tb.Helper()
	if testing.Short() {
		usual = max(1, usual/shortPart)
	}
	seeds := cmp.Or(os.Getenv("MUPPA_SEEDS"), strconv.Itoa(usual))
	if !strings.Contains(seeds, "-") {
		seeds = "0-" + seeds
	}
	var first, end uint64
	if _, err := fmt.Sscanf(seeds, "%d-%d", &first, &end); err != nil {
		tb.Fatalf("MUPPA_SEEDS is neither a count nor a range such as 100-200: %v", err)
	}
	return func(yield func(*oracle.Generator) bool) {
		seed := first
		defer func() {
			if tb.Failed() {
				tb.Logf("repeat with MUPPA_SEEDS=%d-%d", seed, seed+1)
			}
		}()
		for seed < end && yield(oracle.NewGenerator(seed)) && !tb.Failed() {
			seed++
		}
	}
}

// A Tally counts the kinds of case that a random test has met.
type Tally map[string]int

// Require fails unless each kind has been met some number of times, so that a test
// cannot pass for want of cases. A short run, or one of chosen seeds, only logs the counts.
func (t Tally) Require(tb testing.TB, least int, kinds ...string) {
	tb.Helper()
	tb.Log(t)
	for _, kind := range kinds {
		if t[kind] < least && !tb.Failed() && os.Getenv("MUPPA_SEEDS") == "" && !testing.Short() {
			tb.Errorf("only %d cases of %q, want %d", t[kind], kind, least)
		}
	}
}

// A Subject is a compiled model with its one reading.
type Subject struct {
	ta.Model
	Program *uppaal.Model
	XML     string
	atoms   *compile.Atoms
	numbers []int // of the observations, by observed expression
}

// Load compiles a model. It takes only Open and Process from the reading.
func Load(tb testing.TB, xml string, reading ta.Reading, observed ...string) *Subject {
	tb.Helper()
	s := &Subject{Program: parse(tb, xml), XML: xml, atoms: new(compile.Atoms)}
	for _, text := range observed {
		err := s.Program.Resolve(compile.Source{Text: text}, s.atoms, func(r *compile.Resolver) {
			s.numbers = append(s.numbers, r.Whole(r.Expr(text)))
		})
		if err != nil {
			tb.Fatalf("%v\n%s", err, xml)
		}
	}
	return s.under(tb, reading)
}

// Compile compiles a system of the oracle, by way of its XML.
func Compile(tb testing.TB, s *oracle.System) *Subject {
	tb.Helper()
	var observed []string
	for _, a := range s.Observed {
		observed = append(observed, s.Text(a))
	}
	return Load(tb, s.XML(), ta.Reading{Open: s.Open, Process: ta.ProcessID(s.Process)}, observed...)
}

func parse(tb testing.TB, xml string) *uppaal.Model {
	tb.Helper()
	program, err := uppaal.Parse("test.xml", []byte(xml))
	if err != nil {
		tb.Fatalf("%v\n%s", err, xml)
	}
	return program
}

func (s *Subject) under(tb testing.TB, reading ta.Reading) *Subject {
	tb.Helper()
	reading.Observations = s.Program.Observations(s.atoms)
	if err := s.Program.Unsupported(&reading); err != nil {
		tb.Fatalf("%v\n%s", err, s.XML)
	}
	s.Model = ta.Model{Network: s.Program.Network, Readings: []*ta.Reading{&reading}}
	return s
}

// Observation returns the number of the observation for the ith observed
// expression. Equal expressions share one.
func (s *Subject) Observation(i int) int { return s.numbers[i] }

// System returns a system of the model that shares nothing.
func (s *Subject) System() *ta.System { return ta.NewSystem(s.Network, s.Readings[0]) }

func (s *Subject) String() string {
	r := s.Readings[0]
	var observed []string
	for _, o := range r.Observations {
		observed = append(observed, o.Name)
	}
	return fmt.Sprintf("open %t, process %d, observing %q:\n%s", r.Open, r.Process, observed, s.XML)
}

// A Mutant is one model in two forms.
type Mutant struct {
	Shared ta.Model // an edit of the base, to which every short cut applies
	Apart  *Subject // compiled from its own XML, so that none does
}

// Mutants draws mutants of all operators, about a third of them with two edits. The
// base itself comes first.
func (s *Subject) Mutants(tb testing.TB, g *oracle.Generator, count int) []Mutant {
	tb.Helper()
	apart := func(xml string) *Subject {
		return (&Subject{Program: parse(tb, xml), XML: xml, atoms: s.atoms, numbers: s.numbers}).under(tb, *s.Readings[0])
	}
	mutants := []Mutant{{s.Model, apart(s.XML)}}
	for i, sample := range [...]int{count - count/3, count / 3} {
		o := mutate.Options{Operators: []string{"all"}, Sample: 4 * sample, Seed: g.Uint64(), Order: i + 1}
		drawn, err := mutate.Generate(tb.Context(), s.Program, o)
		if err != nil {
			tb.Fatalf("%v\n%s", err, s)
		}
		// A small sample would always hold the same few operators.
		for _, k := range g.Perm(len(drawn.Mutants))[:min(sample, len(drawn.Mutants))] {
			m := drawn.Mutants[k]
			xml, err := s.Program.Append(nil, m.Edit)
			if err != nil {
				tb.Fatalf("%s: %v\n%s", m.ID, err, s)
			}
			mutants = append(mutants, Mutant{ta.Model{Network: m.Network, Readings: s.Readings}, apart(string(xml))})
		}
	}
	return mutants
}

// Delay converts a time to the oracle's parts of a unit.
func Delay(tb testing.TB, d dbm.Time) int64 {
	tb.Helper()
	places := len(strconv.Itoa(oracle.Unit)) - 1
	whole, fraction, _ := strings.Cut(d.String(), ".")
	parts, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", max(0, places-len(fraction))), 10, 64)
	if err != nil || len(fraction) > places {
		tb.Fatalf("the oracle cannot delay by %s", d)
	}
	return parts
}

// Replay returns the states in which a run can end by the oracle's semantics.
func Replay(tb testing.TB, s *oracle.System, steps []ta.Step) map[oracle.State]bool {
	tb.Helper()
	start, legal := s.Start()
	if !legal {
		return nil
	}
	states := map[oracle.State]bool{start: true}
	for _, step := range steps {
		next := map[oracle.State]bool{}
		for st := range states {
			later, can := s.Delay(st, Delay(tb, step.Delay))
			if !can {
				continue
			}
			if step.Action == "" {
				next[later] = true
			}
			for _, m := range s.Moves(later) {
				if m.Action == step.Action {
					next[m.Target] = true
				}
			}
		}
		states = next
	}
	return states
}

// Ending returns a context that ends once it has been asked some number of times whether
// it has, so that a test can interrupt a computation at any of its steps.
func Ending(after int) context.Context {
	c := &ending{Context: context.Background()}
	c.left.Store(int64(after))
	return c
}

type ending struct {
	context.Context
	left atomic.Int64
}

func (c *ending) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}
