package main

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestOutcomes(t *testing.T) {
	var sum total
	for _, c := range []struct {
		m    measurement
		want string
	}{
		{measurement{output: `{"results":[{"verdict":"holds"},{"verdict":"skipped"}]}`}, "0"},
		{measurement{Status: 3, output: `{"results":[{"verdict":"undecided"},{"verdict":"violated"}]}`}, "1"},
		{measurement{output: `{"results":[{"verdict":"skipped"}]}`}, absent},
		{measurement{output: `{"results":[]}`}, absent},
		{measurement{Status: 3, output: `{"classes":[],"undecided":[{},{}]}`}, "2"},
		{measurement{Status: 3, output: `{"mutants":[{"status":"undecided"},{"status":"killed"}]}`}, "1"},
		{measurement{output: `{"score":0.5,"score_max":0.6,"mutants":[{"status":"killed"}]}`}, "1"},
		{measurement{Status: 2, Complaint: "muppa: m.xml: the file is empty"}, absent},
		{measurement{Status: 2, Complaint: "fatal error: out of memory"}, "crashed"},
		{measurement{Status: -1}, "crashed"},
		{measurement{Status: -1, Killed: true}, "killed"},
	} {
		o := outcomeOf(c.m)
		sum.add(o)
		if got := o.cells()[2]; got != c.want {
			t.Errorf("%+v gives %q, want %q", c.m, got, c.want)
		}
	}
	if want := (total{models: 8, finished: 1, undecided: 5, lost: 3}); sum != want {
		t.Errorf("got %+v, want %+v", sum, want)
	}
}

func TestOnlyDecidedAnswersContradictEachOther(t *testing.T) {
	for _, c := range []struct {
		own, other string
		want       []string
	}{
		{
			`{"results":[{"requirement":"p","verdict":"holds"},{"requirement":"q","verdict":"holds"},{"requirement":"r","verdict":"holds"}]}`,
			`{"results":[{"requirement":"p","verdict":"error"},{"requirement":"q","verdict":"undecided"},{"requirement":"r","verdict":"holds"}]}`,
			[]string{"`p` is holds, not error"},
		},
		{
			`{"mutants":[{"id":"a","status":"killed"},{"id":"b","status":"duplicate"},{"id":"c","status":"equivalent"},{"id":"d","status":"killed"},{"id":"e","status":"killed"}]}`,
			`{"mutants":[{"id":"a","status":"survived"},{"id":"b","status":"killed"},{"id":"c","status":"duplicate"},{"id":"d","status":"undecided"}]}`,
			[]string{"`a` is killed, not survived", "`c` is equivalent, not duplicate"},
		},
		{`{"classes":[{"members":["a","b","c"]}]}`, `{"classes":[{"members":["b","c"]}],"undecided":[{"name":"a"}]}`, nil},
		{
			`{"classes":[{"members":["a","b"]},{"members":["c"]},{"members":["d"]}]}`,
			`{"classes":[{"members":["a"]},{"members":["b"]},{"members":["c"],"equivalent":true}],"invalid":[{"name":"d"}]}`,
			[]string{"`b` is with `a`, not apart", "`c` is apart from the base, not with it", "`d` is apart from the invalid mutants, not with it"},
		},
	} {
		var own, other result
		if json.Unmarshal([]byte(c.own), &own) != nil || json.Unmarshal([]byte(c.other), &other) != nil {
			t.Fatalf("%s or %s is not JSON", c.own, c.other)
		}
		if got := contradictions(own, other); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestLabels(t *testing.T) {
	if got := labels("# a model\n#labels=cs1:cs2\r\nsystem:s\n"); !slices.Equal(got, []string{"-l", "cs1,cs2"}) || labels("system:s\n") != nil {
		t.Errorf("got %q", got)
	}
}
