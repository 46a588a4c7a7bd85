package main

import (
	"path/filepath"
	"slices"
	"strconv"
)

// large verifies networks that need symmetry or a compact store.
func (b *bench) large() {
	b.note("`muppa verify --timeout %s`, once each. The family ends at the first size that is undecided.", b.minute)
	b.head("Model", "Time", "Memory", "Undecided", "States")
	row := func(name, path string) bool {
		o := b.try(b.program(), b.minute, "verify", path)
		b.requireEnd(name, o)
		for _, a := range o.Results {
			if a.Verdict != undecided {
				b.expect("muppa verify on "+name, a.Verdict, "holds")
			}
		}
		b.row(slices.Concat([]string{name}, o.cells(), []string{strconv.Itoa(o.States)})...)
		return o.finished()
	}
	for _, size := range []int{5, 10, 20, 30} {
		if i := (instance{scalarFischer, size}); !row(i.String(), b.model(i, 1)) {
			break
		}
	}
	if b.hasData() {
		row("junction-19", filepath.Join(b.data, "more", "junction-19.xml"))
	}
}

// longSeconds is the time of two workers below which starting up hides what they gain.
const longSeconds = 2

func (b *bench) workers() {
	b.note("Each model is the smallest of its family that takes two workers over %s, or else the largest that they finish. `prune` and `score` work on a pool. `verify` is one check, and so is `check`, which compares Fischer's protocol with its scalar form on actions only.", duration(longSeconds))
	b.head("Run", "Two workers", "Memory", "One", "Memory", "Ratio")
	for _, run := range []struct {
		command string
		first   instance
	}{
		{"prune", instance{controller, 200}}, {"prune", instance{fischer, 8}}, {"prune", instance{trainGate, 6}}, {"prune", instance{csmacd, 9}},
		{"score", instance{fischer, 6}}, {"score", instance{trainGate, 4}},
		{"verify", instance{fischer, 8}}, {"verify", instance{trainGate, 7}}, {"verify", instance{csmacd, 10}},
		{"check", instance{fischer, 3}},
	} {
		i, found := b.longRun(run.command, run.first)
		if !found {
			b.row("`"+run.command+"` "+run.first.String(), absent, absent, absent, absent, absent)
			continue
		}
		with := func(jobs string) command {
			return b.muppa(append(b.arguments(run.command, i), "--json", "--jobs", jobs)...)
		}
		m := b.race(with("2"), with("1"))
		for k := range m {
			m[k].Killed = m[k].Killed || b.result(m[k]).undecided() > 0 // its time is only a lower bound
		}
		b.row("`"+run.command+"` "+i.String(), m[0].time(), m[0].memory(), m[1].time(), m[1].memory(), m[1].over(m[0]))
	}
}

// arguments returns those of a command on an instance.
func (b *bench) arguments(command string, i instance) []string {
	if command == "check" {
		return []string{command, b.model(i, 1), b.model(instance{scalarFischer, i.size}, 1), "--actions-only"}
	}
	return []string{command, b.model(i, 1)}
}

// longRun grows an instance until a command takes long on it, or would not finish.
func (b *bench) longRun(command string, i instance) (longest instance, found bool) {
	const steps = 20
	for range steps {
		o := b.try(b.program(), b.timeout, append(b.arguments(command, i), "--jobs", "2")...)
		b.requireEnd(command+" "+i.String(), o)
		if !o.finished() {
			break
		}
		longest, found = i, true
		if o.Seconds > longSeconds {
			break
		}
		i.size += max(1, i.size/8)
	}
	return longest, found
}

func (b *bench) memory() {
	b.note("Runs that want more memory than they are given, once each with `--timeout %s`. The ratio is the peak of the process over `--max-memory`.", b.timeout)
	b.head("Run", "`--max-memory`", "Time", "Memory", "Undecided", "Ratio")
	row := func(command, name, path string, megabytes int) {
		o := b.try(b.program(), b.timeout, command, path, "--max-memory", strconv.Itoa(megabytes))
		b.requireEnd(command+" "+name, o)
		b.row(slices.Concat([]string{"`" + command + "` " + name, strconv.Itoa(megabytes)}, o.cells(), []string{ratio(float64(o.Bytes), float64(megabytes)*(1<<20))})...)
	}
	protocol, crossing := instance{fischer, 14}, instance{trainGate, 10}
	row("verify", protocol.String(), b.model(protocol, 1), 128)
	row("prune", crossing.String(), b.model(crossing, 1), 256)
	if b.hasData() {
		row("score", "raft", filepath.Join(b.data, "corpus", "raft.xml"), 512)
	}
}
