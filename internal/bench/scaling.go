package main

import (
	"fmt"
	"strconv"

	"muppa/internal/testing/families"
	"muppa/uppaal"
)

// A family is a model of any size.
type family struct {
	name     string
	generate func(size, scale int) ([]byte, error)
}

var (
	fischer       = family{"Fischer", families.Fischer}
	scalarFischer = family{"Scalar Fischer", families.ScalarFischer}
	trainGate     = family{"Train-gate", families.TrainGate}
	csmacd        = family{"CSMA/CD", families.CSMACD}
	controller    = family{"Controller", func(locations, scale int) ([]byte, error) { return families.Controller(locations, scale, 1) }}
)

// An instance is a family at one size: of processes, or of a controller's locations.
type instance struct {
	family
	size int
}

func (i instance) String() string { return fmt.Sprintf("%s %d", i.name, i.size) }

// model writes an instance with its constants scaled, and returns the file.
func (b *bench) model(i instance, scale int) string {
	xml, err := i.generate(i.size, scale)
	b.ok(err)
	return b.file(fmt.Sprintf("%.4s-%d-%d.xml", i.name, i.size, scale), xml)
}

func (b *bench) prune(input string, flags ...string) command {
	return b.muppa(append([]string{"prune", input, "--json"}, flags...)...)
}

// pruned returns the result of a pruning, whose time means nothing unless it is whole.
func (b *bench) pruned(what string, m measurement) result {
	r := b.result(m)
	if m.Killed || len(r.Undecided) > 0 {
		b.ok(fmt.Errorf("%s: muppa left mutants undecided after %s", what, m.time()))
	}
	return r
}

// mutants returns the number of valid mutants in a pruning in memory.
func (r result) mutants() int { return max(0, r.Stats.Models-1) }

// explore returns a command that explores a whole model. Its query always holds,
// but is no constant, which would be answered at the first state.
func (b *bench) explore(path string) command {
	model, err := uppaal.Load(path)
	if !b.ok(err) {
		return command{}
	}
	query := fmt.Appendf(nil, "A[] %s.%s or not %[1]s.%[2]s\n", model.Network.ProcessName(0), model.LocationNames(0)[0])
	return b.muppa("verify", path, "--json", "--queries", b.file("all.q", query))
}

// explored notes a failure unless a run has explored a model.
func (b *bench) explored(what string, m measurement) {
	r := b.result(m)
	for _, answer := range r.Results {
		b.expect("muppa verify on "+what, answer.Verdict, "holds")
	}
	if r.States <= 1 {
		b.ok(fmt.Errorf("muppa verify has not explored %s", what))
	}
}

func (b *bench) constants() {
	b.head("Model", "Mutants", "As generated", "Memory", "Constants x1000", "Memory", "Ratio")
	for _, i := range []instance{{controller, 100}, {fischer, 6}, {trainGate, 5}, {csmacd, 6}} {
		m := b.race(b.prune(b.model(i, 1)), b.prune(b.model(i, 1000)))
		b.pruned(i.String(), m[1])
		b.row(i.String(), strconv.Itoa(b.pruned(i.String(), m[0]).mutants()), m[0].time(), m[0].memory(), m[1].time(), m[1].memory(), m[1].over(m[0]))
	}
}

func (b *bench) perMutant() {
	b.note("The whole default pool is pruned. The exploration is `muppa verify` on the base.")
	b.head("Model", "Mutants", "Pruning", "Memory", "For each mutant", "One exploration", "Ratio")
	for _, i := range []instance{{fischer, 6}, {trainGate, 6}} {
		model := b.model(i, 1)
		m := b.race(b.prune(model), b.explore(model))
		n := b.pruned(i.String(), m[0]).mutants()
		b.explored(i.String(), m[1])
		each := measurement{Seconds: m[0].Seconds / float64(max(1, n))}
		b.row(i.String(), strconv.Itoa(n), m[0].time(), m[0].memory(), each.time(), m[1].time(), each.over(m[1]))
	}
}

func (b *bench) size() {
	type step struct{ locations, mutants int }
	for _, steps := range [][]step{{{320, 1000}, {320, 10_000}, {320, 100_000}}, {{40, 1000}, {400, 1000}, {4000, 1000}}} {
		var commands []command
		for _, s := range steps {
			commands = append(commands, b.prune(b.model(instance{controller, s.locations}, 1), "--sample", strconv.Itoa(s.mutants)))
		}
		b.head("Model", "Mutants", "Checks", "Time", "Memory", "Time over the row above")
		var above measurement
		for k, m := range b.race(commands...) {
			name := instance{controller, steps[k].locations}.String()
			r := b.pruned(name, m)
			b.row(name, strconv.Itoa(r.mutants()), strconv.Itoa(r.Stats.Checks), m.time(), m.memory(), m.over(above))
			above = m
		}
	}
}

// maxProcesses ends the search in a family that stays easy.
const maxProcesses = 64

func (b *bench) largest() {
	b.note("The whole default pool is pruned within %s with nothing undecided. Each size runs once.", duration(b.minute.Seconds()))
	b.head("Family", "Processes", "Mutants", "Time", "Memory", "Undecided with one more")
	for _, f := range []family{fischer, trainGate, csmacd} {
		best, beyond := []string{f.name, absent, absent, absent, absent}, absent
		for size := 2; size <= maxProcesses; size++ {
			m := b.once(b.prune(b.model(instance{f, size}, 1)))
			r := b.result(m)
			if m.Seconds == 0 || m.Status != 0 || m.Seconds > b.minute.Seconds() {
				beyond = fmt.Sprintf("%d after %s", len(r.Undecided), m.time())
				break
			}
			best = []string{f.name, strconv.Itoa(size), strconv.Itoa(r.mutants()), m.time(), m.memory()}
		}
		b.row(append(best, beyond)...)
	}
}
