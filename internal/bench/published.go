package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// bisimilarity returns the verdict of tck-compare in muppa's words, "" for none.
func (m measurement) bisimilarity() string {
	return map[string]string{"true": "bisimilar", "false": "different"}[m.statistic("RELATIONSHIP_FULFILLED")]
}

func (b *bench) expectOfTChecker(what string, m measurement, want string) {
	if m.Seconds > 0 && !m.Killed {
		b.expect("tck-compare on "+what, m.bisimilarity(), want)
	}
}

// peerPairs returns the names of two models and their verdict, for each pair.
func (b *bench) peerPairs() [][]string {
	return slices.DeleteFunc(b.lines("peer/verdicts.tsv"), func(words []string) bool { return len(words) < 3 || words[2] == "verdict" })
}

func (b *bench) pairs() {
	b.note("`muppa check --actions-only` on TChecker's benchmarks; each tool reads its own format. The ratio is tck-compare's time over muppa's.")
	b.head("Second model of the pair", "Verdict", "muppa", "Memory", "tck-compare", "Memory", "Ratio")
	for _, pair := range b.peerPairs() {
		first, second := filepath.Join(b.data, "peer", pair[0]), filepath.Join(b.data, "peer", pair[1])
		m := b.race(b.muppa("check", first+".xml", second+".xml", "--actions-only"), b.tchecker("tck-compare", first+".tck", second+".tck"))
		verdict, _, _ := strings.Cut(m[0].output, "\n")
		b.expect("muppa on "+pair[1], verdict, pair[2])
		b.expectOfTChecker(pair[1], m[1], pair[2])
		b.row(pair[1], verdict, m[0].time(), m[0].memory(), m[1].time(), m[1].memory(), m[1].over(m[0]))
	}
}

func (b *bench) paper(path ...string) string {
	return filepath.Join(b.data, "paper", filepath.Join(path...))
}

func (b *bench) pipeline() {
	pool, cgc, written := b.paper("pools", "cgc"), b.paper("models", "cgc.xml"), filepath.Join(b.dir, "mutants")
	mutate := b.muppa("mutate", cgc, "--process", "Template", "--sites", "muppaal", "--json", "-o", written)
	mutate.remove = written
	m := b.race(
		command{args: []string{b.self, parseMode, pool}, limit: b.minute},
		b.prune(pool, "--process", "Template"),
		b.prune(cgc, "--process", "Template", "--sites", "muppaal"),
		b.prune(b.paper("models", "big.xml"), "--process", "CA1", "--sites", "muppaal"),
		mutate,
	)
	b.note("Mutants are made with `--sites muppaal`. Models include the base, where it is known.")
	b.head("Run", "Models", "Checks", "Time", "Memory", "Time over the row above")
	b.row("Only parse the CGC folder with etree", absent, absent, m[0].time(), m[0].memory(), absent)
	for i, name := range []string{"Prune the CGC folder", "Prune `cgc.xml` in memory", "Prune `big.xml` in memory"} {
		stats := b.pruned(name, m[i+1]).Stats
		b.row(name, strconv.Itoa(stats.Models), strconv.Itoa(stats.Checks), m[i+1].time(), m[i+1].memory(), m[i+1].over(m[i]))
	}
	b.row("Write the mutants of `cgc.xml`", strconv.Itoa(len(b.result(m[4]).Mutants)), absent, m[4].time(), m[4].memory(), absent)
}

func publishedPools() []string { return []string{"ca", "gc", "cgc"} }

func (b *bench) pools() {
	workers := runtime.GOMAXPROCS(0)
	b.note("tck-compare's time is extrapolated: its mean on %d random pairs of exported files, times the checks that `parallel-ti` needs, over %d workers.", b.sample, workers)
	b.head("Pool", "Mutants", "muppa", "Memory", "tck-compare, one pair", "Checks", "tck-compare, the pool", "Ratio")
	for _, pool := range publishedPools() {
		classes, class := b.lines("paper/pools/"+pool+".classes"), map[string]int{}
		for k, members := range classes {
			for _, name := range members {
				class[strings.TrimSuffix(name, ".xml")+".xml"] = k
			}
		}
		own := b.race(b.prune(b.paper("pools", pool), "--process", "Template"))[0]
		b.expect("the classes of "+pool, strconv.Itoa(len(b.pruned(pool, own).Classes)), strconv.Itoa(len(classes)))
		names := slices.Sorted(maps.Keys(class))
		pair, checks := b.meanPair(pool, names, class), inferringChecks(names, class)
		whole := measurement{Seconds: pair.Seconds * float64(checks) / float64(workers), Killed: pair.Killed}
		b.row(strings.ToUpper(pool), strconv.Itoa(len(names)), own.time(), own.memory(), pair.time(), strconv.Itoa(checks), whole.time(), whole.over(own))
	}
}

// meanPair returns the mean time of tck-compare on random pairs of a pool.
func (b *bench) meanPair(pool string, names []string, class map[string]int) (mean measurement) {
	if len(names) < 2 || b.tchecker("tck-compare").args == nil {
		return mean
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range b.sample {
		picks := random.Perm(len(names))
		first, second, want := names[picks[0]], names[picks[1]], "different"
		if class[first] == class[second] {
			want = "bisimilar"
		}
		m := b.once(b.tchecker("tck-compare",
			b.export(b.paper("pools", pool, first), "--process", "Template"), b.export(b.paper("pools", pool, second), "--process", "Template")))
		b.expectOfTChecker(first+" and "+second, m, want)
		mean.Seconds, mean.Killed = mean.Seconds+m.Seconds/float64(b.sample), mean.Killed || m.Killed
	}
	return mean
}

// inferringChecks counts the checks of parallel-ti with one worker, the fewest it
// makes. Only the first member of a class is checked, against all later ones that
// are in no earlier class.
func inferringChecks(names []string, class map[string]int) (checks int) {
	rank := map[int]int{}
	for _, name := range names {
		r, known := rank[class[name]]
		if known {
			checks++
		} else {
			r, rank[class[name]] = len(rank), len(rank)
		}
		checks += r
	}
	return checks
}

// export writes a model for TChecker and returns the file.
func (b *bench) export(model string, flags ...string) string {
	path := filepath.Join(b.dir, filepath.Base(model)+".tck")
	b.once(b.muppa(append([]string{"export", model, "--force", "--to", "tchecker", "--actions-only", "-o", path}, flags...)...))
	return path
}

func (b *bench) act() {
	b.note("Median ACT of 5 samples of 10 mutants, each run %d times. tck-compare's includes exporting the sample. The ratio is that of the two `parallel-ti` columns.", b.reps)
	b.head("Pool", "`split`", "`parallel-ti`", "tck-compare, `parallel-ti`", "Ratio")
	for _, pool := range publishedPools() {
		args := []string{
			b.program(), "experiment", "--pool", pool + "=" + b.paper("pools", pool), "--process", "Template",
			"--reps", strconv.Itoa(b.reps), "--strategy", "split,parallel-ti", "--json", "-o", filepath.Join(b.dir, "results"),
		}
		if b.tchecker("tck-compare").args != nil {
			args = append(args, "--checker", "tchecker", "--checker-timeout", b.limit.String())
		}
		m, acts := b.once(command{args: args, limit: time.Hour}), map[string]measurement{}
		if m.Status == 1 {
			b.ok(fmt.Errorf("the experiment on %s: %s", pool, m.Complaint))
		}
		for _, s := range b.result(m).Summary {
			acts[s.Approach] = measurement{Seconds: s.ACT.Median, Killed: s.Undecided > 0}
		}
		own, peer := acts["parallel-ti"], acts["tchecker/parallel-ti"]
		b.row(strings.ToUpper(pool), acts["split"].time(), own.time(), peer.time(), peer.over(own))
	}
}

func (b *bench) score() {
	m := b.race(b.muppa("score", filepath.Join(b.data, "corpus", "train-gate.xml"), "--json"))[0]
	b.expect("the exit status of score", strconv.Itoa(m.Status), "0")
	b.head("Model", "Mutants", "`muppa score`", "Memory")
	b.row("train-gate.xml", strconv.Itoa(len(b.result(m).Mutants)), m.time(), m.memory())
}
