package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// A usage is a command line with its exit status and a part of what it prints.
type usage struct {
	line   string
	status status
	want   string
}

func (u usage) check(t *testing.T) string {
	t.Helper()
	var out strings.Builder
	if got := run(t.Context(), strings.Fields(u.line), &out, &out); got != u.status || !strings.Contains(out.String(), u.want) {
		t.Errorf("muppa %s: want status %d and %q, got %d and\n%.2000s", u.line, u.status, u.want, got, &out)
	}
	return out.String()
}

func checkUsages(t *testing.T, usages ...usage) {
	t.Helper()
	t.Chdir(t.TempDir())
	usage{"example e", done, "ca.xml"}.check(t)
	for _, u := range usages {
		u.check(t)
	}
}

func TestExportCommand(t *testing.T) {
	checkUsages(t,
		usage{"export e/ca.xml --to tchecker", done, ":reading.2{"},
		usage{"export e/crossing.xml --to tchecker --actions-only", done, "event:sync."},
		usage{"export e/crossing.xml --to tchecker --max-states 2", undecided, "raise --max-states"},
		usage{"export e/crossing.xml --to dot --process Gate -o gate.dot", done, ""},
		usage{"export e/crossing.xml --to dot --observe 1", badInput, "need --to tchecker"},
		usage{"export e/ca.xml --to dot -o e/../e/ca.xml", badInput, "would replace the input"},
		usage{"export e/ca.xml --to tchecker --cdl e/ca.cdl -o e/ca.cdl", badInput, "would replace the input"},
		usage{"export e/ca.xml --to svg", badInput, "a model goes to"},
		usage{"export e/ca.cdl --to dot", badInput, "a .cdl file goes to"},
		usage{"export e/ca.cdl --to svg --property Absent", badInput, "has no property Absent"},
	)
	if dot, err := os.ReadFile("gate.dot"); err != nil || strings.Count(string(dot), "subgraph") != 1 {
		t.Errorf("%v: %s", err, dot)
	}
	message := strings.Fields(usage{"export e/ca.cdl --to svg", badInput, "name one with --property"}.check(t))
	property := message[len(message)-1]
	usage{"export e/ca.cdl --to svg --property " + property, done, "Observer of " + property}.check(t)
	usage{"export e/ca.cdl --to uppaal -o observer.xml --property " + property, done, ""}.check(t)
	usage{"check observer.xml observer.xml", done, "bisimilar"}.check(t)
}

func TestExperimentCommand(t *testing.T) {
	const brief = "experiment --samples 2 --reps 1 --size 3 "
	checkUsages(t,
		usage{"mutate e/crossing.xml --template Gate --sample 5 -o gate", done, ""},
		usage{brief + "--pool G=gate", done, "Compared: process Gate, alone and open"},
		usage{brief + "--pool G=gate --whole-system", done, "Compared: the whole system"},
		usage{brief + "--pool G=gate --cutoff 1ns", undecided, "cut off"},
		usage{brief + "--pool G=gate -o e", badInput, "muppa did not write it"},
		usage{brief + "--pool G=absent", badInput, "absent is not a folder"},
		usage{brief + "--pool gate", badInput, "NAME=DIR"},
		usage{"experiment --pool G=gate", badInput, "G has only 5"},
		usage{"experiment --checker cmd:./absent", badInput, "cannot be run"},
		usage{"prune absent.xml --checker cmd:./absent", badInput, "cannot be run"},
	)
	var result experimentResult
	if err := json.Unmarshal([]byte(usage{brief + "--strategy split --json", done, ""}.check(t)), &result); err != nil ||
		len(result.Subjects) != 3 || len(result.Summary) != 3 || len(result.Runs) != 6 {
		t.Errorf("%v: %+v", err, result)
	}
}
