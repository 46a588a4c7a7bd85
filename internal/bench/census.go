package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An ending says how a run of muppa ended.
type ending uint8

const (
	inapplicable ending = iota // the model was refused, or has nothing to check
	answered
	killed // at the hard limit
	crashed
)

// An outcome is one run of muppa on a model that may be anything.
type outcome struct {
	measurement
	result
	ending ending
}

// try runs a command of some muppa binary once, with a timeout and under the hard limits.
func (b *bench) try(program string, timeout time.Duration, args ...string) outcome {
	c := command{args: slices.Concat([]string{program}, args, []string{"--json", "--timeout", timeout.String()}), limit: timeout + grace, megabytes: b.megabytes}
	return outcomeOf(b.measure(c))
}

func outcomeOf(m measurement) outcome {
	o := outcome{measurement: m}
	const refusal = 2 // also the status of a Go program that panics
	switch {
	case m.Killed:
		o.ending = killed
	case m.Status == refusal && !strings.Contains(m.Complaint, "goroutine ") && !strings.Contains(m.Complaint, "fatal error:"):
	case json.Unmarshal([]byte(m.output), &o.result) != nil:
		o.ending = crashed
	case o.Results == nil || slices.ContainsFunc(o.Results, func(a answer) bool { return a.Verdict != "skipped" }):
		o.ending = answered
	}
	return o
}

// undecided counts the requirements, mutants or pairs that a result leaves open.
func (r result) undecided() int {
	n := len(r.Undecided)
	for _, a := range r.Results {
		if a.Verdict == undecided {
			n++
		}
	}
	for _, m := range r.Mutants {
		if m.Status == undecided {
			n++
		}
	}
	// A score is a range while a merge is open, even if every mutant has a status.
	if r.Verdict == undecided || r.ScoreMax > r.Score {
		return max(n, 1)
	}
	return n
}

func (o outcome) finished() bool { return o.ending == answered && o.undecided() == 0 }

// cells returns the time, the memory and the undecided count.
func (o outcome) cells() []string {
	if o.ending == inapplicable {
		return []string{absent, absent, absent}
	}
	count := [...]string{answered: strconv.Itoa(o.undecided()), killed: "killed", crashed: "crashed"}
	return []string{o.time(), o.memory(), count[o.ending]}
}

// requireEnd notes a failure if the muppa under test has crashed or had to be killed.
func (b *bench) requireEnd(what string, o outcome) {
	switch o.ending {
	case killed:
		b.ok(fmt.Errorf("%s: muppa overran its timeout, and was killed after %s", what, duration(o.Seconds)))
	case crashed:
		b.ok(fmt.Errorf("%s: muppa crashed with status %d: %.300s", what, o.Status, o.Complaint))
	default:
	}
}

// modelFiles returns the files in a list, and the .xml files of the folders in it.
func modelFiles(list string) (files []string, err error) {
	for path := range strings.SplitSeq(list, ",") {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".xml") && !entry.IsDir() {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s holds no .xml file", list)
	}
	return files, nil
}

// inputs returns the models that a flag names, or else those of a folder of the data.
func (b *bench) inputs(named, folder string) []string {
	if named == "" && !b.hasData() {
		b.note("Skipped: there is no folder %s.", b.data)
		return nil
	}
	files, err := modelFiles(cmp.Or(named, filepath.Join(b.data, folder)))
	b.ok(err)
	return files
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// A total sums up the runs of one command by one binary.
type total struct {
	models, finished, undecided, lost int
	later                             int // of the unfinished, those that a second and longer run finishes
	whole                             measurement
}

func (t *total) add(o outcome) {
	if o.ending == inapplicable {
		return
	}
	t.models++
	t.undecided += o.undecided()
	t.whole.Seconds += o.Seconds
	t.whole.Bytes = max(t.whole.Bytes, o.Bytes)
	if o.finished() {
		t.finished++
	} else if o.ending != answered {
		t.lost++
	}
}

// A subject is a binary in a census.
type subject struct {
	name, program string
	totals        map[string]*total // by command
}

func (b *bench) census() {
	files := b.inputs(b.models, "corpus")
	if files == nil {
		return
	}
	subjects := []subject{{"muppa", b.program(), map[string]*total{}}}
	if b.beside != "" {
		subjects = append(subjects, subject{filepath.Base(b.beside), b.beside, map[string]*total{}})
	}
	columns := []string{"Model"}
	for _, name := range b.commands {
		columns = append(columns, "`"+name+"`", "Memory", "Undecided")
		for _, s := range subjects {
			s.totals[name] = new(total)
		}
	}
	b.note("Each command runs once on each model, with default flags and `--timeout %s`. `verify` counts undecided requirements, and the others mutants. A dash stands for a model that is refused or has nothing to check.", b.timeout)
	b.head(columns...)
	var differences []string
	for _, file := range files {
		differences = append(differences, b.censusOf(file, subjects)...)
	}
	b.totals(subjects)
	if b.beside == "" {
		return
	}
	b.note("Answers that differ from those of %s, where both decide: %d.", subjects[1].name, len(differences))
	if len(differences) > 0 {
		b.note("- %s", strings.Join(differences, "\n- "))
		b.ok(fmt.Errorf("%d answers differ from those of %s", len(differences), b.beside))
	}
}

// censusOf prints a row for each subject on one model, and returns how their answers differ.
func (b *bench) censusOf(file string, subjects []subject) (differences []string) {
	rows := make([][]string, len(subjects))
	for _, name := range b.commands {
		outcomes := make([]outcome, len(subjects))
		for i, s := range subjects {
			o := b.try(s.program, b.timeout, name, file)
			outcomes[i], rows[i] = o, append(rows[i], o.cells()...)
			s.totals[name].add(o)
			if b.retries(name) && o.ending == answered && !o.finished() {
				outcomes[i] = b.try(s.program, b.retry, name, file)
				if outcomes[i].finished() {
					s.totals[name].later++
				}
			}
		}
		b.requireEnd(name+" "+file, outcomes[0])
		for _, other := range outcomes[1:] {
			for _, d := range contradictions(outcomes[0].result, other.result) {
				differences = append(differences, fmt.Sprintf("`%s %s`: %s", name, filepath.Base(file), d))
			}
		}
	}
	for i, s := range subjects {
		label := stem(file)
		if i > 0 {
			label += ", " + s.name
		}
		b.row(append([]string{label}, rows[i]...)...)
	}
	return differences
}

func (b *bench) retries(command string) bool { return command == "verify" && b.retry > b.timeout }

func (b *bench) totals(subjects []subject) {
	b.head("Command", "Models", "Nothing undecided", "More within "+duration(b.retry.Seconds()), "Undecided in all", "Killed or crashed", "Time in all", "Largest memory")
	for _, name := range b.commands {
		for _, s := range subjects {
			t, later := s.totals[name], absent
			if b.retries(name) {
				later = fmt.Sprintf("%d of %d", t.later, t.models-t.finished)
			}
			count := strconv.Itoa(t.undecided)
			if t.lost > 0 {
				count = "at least " + count
			}
			b.row("`"+s.name+" "+name+"`", strconv.Itoa(t.models), strconv.Itoa(t.finished), later, count, strconv.Itoa(t.lost), t.whole.time(), t.whole.memory())
		}
	}
}
