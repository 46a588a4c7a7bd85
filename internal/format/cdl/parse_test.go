package cdl

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const everyConstruct = `// Names may be used before they are declared.
event enter is { clash becomes true }
event leave is { clash becomes false }
event call is { sync from[2][0] from {Train}1 to {Gate} }
event in is { {Train}0 enters first } /* keywords may name
                                         parts of the model */
predicate clash is { {P}1@cs and not id = 2 }
predicate safe is { not clash or ({P}:v[0] >= -3 and busy) or 1 < 2 }
property A is { globally call leads-to [0..5[ an [in, leave]; }
property B is { existence in }
property C is { absence enter }
cdl unit is { properties B, A assert safe properties B main is { skip } }
`

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	f, err := Parse("f.cdl", text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func processName(p Proc) string {
	if p.HasIndex {
		return fmt.Sprintf("%s(%d)", p.Name, p.Index)
	}
	return p.Name
}

func propertyNames(f *File) string {
	var names []string
	for _, p := range f.Properties {
		names = append(names, p.Name)
	}
	return strings.Join(names, " ")
}

func TestEvents(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		f := mustParse(t, strings.ReplaceAll(everyConstruct, "\n", newline))
		clash := f.Events[0].Source.(Becomes).Predicate
		want := []Event{
			{Ident{"enter", Pos{2, 7}}, Becomes{clash, true}},
			{Ident{"leave", Pos{3, 7}}, Becomes{clash, false}},
			{Ident{"call", Pos{4, 7}}, Sync{
				Ident{"from", Pos{4, 22}}, []int{2, 0},
				&Proc{Ident{"Train", Pos{4, 39}}, 1, true}, &Proc{Ident: Ident{"Gate", Pos{4, 51}}},
			}},
			{Ident{"in", Pos{5, 7}}, Enters{Proc{Ident{"Train", Pos{5, 16}}, 0, true}, Ident{"first", Pos{5, 31}}}},
		}
		if !reflect.DeepEqual(f.Events, want) || clash.Ident != (Ident{"clash", Pos{7, 11}}) {
			t.Errorf("with %q: events %+v", newline, f.Events)
		}
	}
}

func TestUnitsAndWarnings(t *testing.T) {
	noUnit, _, _ := strings.Cut(everyConstruct, "cdl unit")
	const noDeadline = "[f.cdl:10:10: property B has no upper time bound, so no run can miss its deadline]"
	for _, c := range []struct {
		text, properties string
		asserts          int
		warnings         string
	}{
		{everyConstruct, "B A", 1, noDeadline},
		{noUnit, "A B C", 0, noDeadline},
		{noUnit + "cdl u is { properties C main is { skip } } cdl v is { properties A main is { skip } }", "C A", 0, "[]"},
		{"", "", 0, "[f.cdl:1:1: the file checks no property and asserts nothing]"},
	} {
		f := mustParse(t, c.text)
		if propertyNames(f) != c.properties || len(f.Asserts) != c.asserts || fmt.Sprint(f.Warnings) != c.warnings {
			t.Errorf("%s\nproperties %q, %d asserts, warnings %v", c.text, propertyNames(f), len(f.Asserts), f.Warnings)
		}
	}
}

func TestPredicatesAsUPPAAL(t *testing.T) {
	for text, want := range map[string]string{
		"{P}1@cs and not id = 2":  "(P(1).cs && !(id == 2))",
		"a or b and not not c":    "(a || (b && !!c))",
		"not (a or ((b))) and c":  "(!(a || b) && c)",
		"{P}:v[1][02] != - 7":     "(P.v[1][2] != -7)",
		"true = first":            "(true == first)",
		"not q and q[0] <= {P}:q": "(!(x > 0) && (q[0] <= P.q))",
		"q = false":               "(!!(x > 0) == false)",
	} {
		f := mustParse(t, "predicate p is { "+text+" } predicate q is { x > 0 } cdl u is { assert p main is { skip } }")
		if got := f.Asserts[0].UPPAAL(processName); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAtoms(t *testing.T) {
	f := mustParse(t, `predicate p is { q and {P}2:n < max or q != on or 1 = 1 }
predicate q is { {P}@idle }
cdl u is { assert p main is { skip } }`)
	var got []string
	for _, a := range f.Asserts[0].Atoms() {
		text := fmt.Sprint(a.Pos, " ", a.UPPAAL(processName), ":")
		for _, n := range a.Names {
			text += fmt.Sprint(" ", n.UPPAAL(processName), " ", n.Pos, n.IsLocation)
		}
		got = append(got, text)
	}
	want := []string{
		"{2 18} P.idle: P.idle {2 22} true",
		"{1 24} P(2).n < max: P(2).n {1 29} false max {1 33} false",
		"{1 45} on: on {1 45} false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDefaults(t *testing.T) {
	for short, long := range map[string]string{
		"e leads-to r": `globally all ordered [one or more occ e] eventually leads-to [0..inf[ all ordered [r];
			e may never occur; one of [r] may occur before the first one of [e]; repeatability : true;`,
		"all [a, b] precedes r":    "all ordered [a, b] precedes [0..inf[ r; repeatability : true",
		"e immediately leads-to r": "e immediately (a, b) leads-to r",
	} {
		events := []string{"a", "e", "r", "b"}
		got, want := MustProperty(t, events, short).Observer(), MustProperty(t, events, long).Observer()
		if !slices.Equal(edgeTexts(got), edgeTexts(want)) {
			t.Errorf("%s has edges %q, but %s has %q", short, edgeTexts(got), long, edgeTexts(want))
		}
	}
}

func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(format))
	}
	return b.String()
}

// In each text, ^ marks where an error is expected. Its cause must start as given.
var malformed = []struct {
	text   string
	causes []string
}{
	{"^/* never closed", []string{"this comment is never closed"}},
	{"^<nta/> and more words", []string{`expected "predicate", "event", "property" or "cdl", found "<"`}},
	{"event e is { sync c ^", []string{`expected "}", found the end of the file`}},
	{"event e is { sync c } ^;", []string{`expected "predicate"`}},
	{"/* é */ event e is { sync ^é }", []string{`expected the name of a channel, found "é"`}},
	{"event ^all is { sync c }", []string{`expected a name, found the keyword "all"`}},
	{"event ^req is { sync c }", []string{`"req" is already declared on line 1`}},
	{"event e is { ^send c }", []string{"an event is"}},
	{"event e is { sync c[^i] }", []string{`expected a whole number, found "i"`}},
	{"event e is { ^req becomes true }", []string{"expected the name of a predicate, but line 1 declares event req"}},
	{"predicate p is { x ^== 1 }", []string{`equality is written "="`}},
	{"predicate p is { x and ^or y }", []string{`expected a value, found "or"`}},
	{"predicate p is { x = {P}^@l }", []string{`expected ":"`}},
	{"predicate p is { x < ^2147483648 }", []string{"2147483648 is too large"}},
	{"predicate p is { q } predicate q is { not ^p or p } predicate r is { q }", []string{"predicate p is defined in terms of itself"}},
	{"property p is { ^reqq leads-to ack; req must occur }", []string{`unknown event "reqq"; did you mean "req"?`}},
	{"property p is { req leads-to ^]2..2] ack }", []string{"this interval is empty"}},
	{"property p is { req leads-to ^[3..2] ack }", []string{"this interval is empty"}},
	{"property p is { req leads-to [0..inf^] ack }", []string{`expected "["`}},
	{"property p is { req leads-to [0..1^.5] ack }", []string{`expected "]" or "["`}},
	{"property p is { req ^leads to ack }", []string{`expected "leads-to", "eventually"`}},
	{"property p is { req leads-to ^req }", []string{"event req is used twice"}},
	{"property p is { req immediately (ack) leads-to ^ack }", []string{"event ack is used twice"}},
	{"property p is { req leads-to ack; ^ack must occur }", []string{"event ack is not in the left clause"}},
	{
		"property p is { req leads-to ack; one of ^req may occur before the first one of [^ack] }",
		[]string{"event req is not in the right clause", "event ack is not in the left clause"},
	},
	{"property p is { req leads-to ack; req must occur; ^req may never occur }", []string{"this option contradicts"}},
	{"property p is { req leads-to ack; ^repeatable : true }", []string{"an option is"}},
	{"property p is { req precedes ack; ^req must occur }", []string{`the only option of "precedes"`}},
	{"property p is { existence req; ^repeatability : true }", []string{"absence and existence take no options"}},
	{"property p is { absence ^exactly one occ req }", []string{`"exactly one" has no meaning`}},
	{"property p is { ^start -- / / req / -> reject }", []string{"hand-written observers are not supported"}},
	{"property p is { ^clock ck; start -- / / req / -> reject }", []string{"hand-written observers are not supported"}},
	{"^restriction r is { start -- / / req / -> cut }", []string{`"restriction" blocks are not supported`}},
	{"cdl u is { main is { ^env } }", []string{"contexts are not supported"}},
	{"cdl u is { properties ^req assert ^nothing main is { skip } }", []string{"expected the name of a property", `unknown predicate "nothing"`}},
	{
		"event a is { sync c\n^event b is { sync c }\n^evnt c is { sync c }\nevent d ^{ sync c }\n" +
			"property p is { all [a, b, c, d] leads-to ^akc }",
		[]string{`expected "}", found "event"`, `expected "predicate"`, `expected "is"`, `unknown event "akc"`},
	},

	{"event ^" + strings.Repeat("e", maxNameLength+1), []string{"a name or number has at most 128"}},
	{repeat(maxEvents-2, "event e# is { sync c }\n") + "event ^e is { sync c }", []string{"a file has at most 64 event"}},
	{repeat(maxProperties, "property p# is { absence req }\n") + "property ^p is {", []string{"a file has at most 256 property"}},
	{repeat(maxPredicates, "predicate p# is { x }\n") + "predicate ^p is {", []string{"a file has at most 1024 predicate"}},
	{"predicate p is { " + strings.Repeat("(", maxDepth+1) + "^" + strings.Repeat("(", 1000), []string{"a predicate nests at most 64"}},
	{
		strings.Replace(repeat(100, "predicate p+ is { p# and p# }\n"), "p10 is", "^p10 is", 1) + "predicate p0 is { x }",
		[]string{"predicate p10 is too large"},
	},
	{"predicate ^p is { not p0 }" + repeat(maxDepth, "predicate p# is { not p+ }") + "predicate p64 is { x }", []string{"predicate p is too large"}},
	{
		repeat(8, "event e# is { sync c }") + "property p is { absence ^all combined [" + repeat(8, "e#, ") + "req] }",
		[]string{`an "all combined" clause has at most 8`},
	},
	{"property p is { req leads-to ack;" + repeat(maxOptions, "req must occur;") + "^req must occur }", []string{"a property has at most 64"}},
	{
		"cdl u is { assert " + repeat(maxErrors+1, "^x#, ") + "y, z main is { skip } }",
		append(slices.Repeat([]string{"unknown predicate"}, maxErrors), "too many errors"),
	},
}

const prelude = "event req is { sync c } event ack is { sync d }\n"

func TestErrors(t *testing.T) {
	for _, c := range malformed {
		var want []string
		before := prelude
		for i, part := range strings.Split(c.text, "^") {
			if i > 0 {
				column := len([]rune(before[strings.LastIndex(before, "\n")+1:])) + 1
				want = append(want, fmt.Sprintf("f.cdl:%d:%d: %s", strings.Count(before, "\n")+1, column, c.causes[i-1]))
			}
			before += part
		}
		_, err := Parse("f.cdl", before)
		if _, ok := errors.AsType[*Error](err); !ok || !slices.EqualFunc(strings.Split(err.Error(), "\n"), want, strings.HasPrefix) {
			t.Errorf("%.200s\ngot  %v\nwant %s", c.text, err, strings.Join(want, "\n"))
		}
	}
	if _, err := Parse("f.cdl", strings.Repeat(" ", maxFileSize+1)); err == nil {
		t.Error("a file past the size limit is accepted")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyConstruct)
	f.Add(prelude + `event x is { sync c } property p is { all combined [exactly one occ req, x] immediately leads-to ]1..5] ack;
		x must occur; one of ack cannot occur before the first one of [req, x]; repeatability : false }`)
	for _, c := range malformed {
		if len(c.text) < 200 {
			f.Add(prelude + strings.ReplaceAll(c.text, "^", ""))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("f.cdl", text)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || e.Column < 1 || e.Cause == "" {
				t.Fatalf("error with no place or cause: %v", err)
			}
			return
		}
		predicates := file.Asserts
		for _, e := range file.Events {
			switch source := e.Source.(type) {
			case nil:
				t.Fatalf("event %s has no source", e.Name)
			case Becomes:
				predicates = append(predicates, source.Predicate)
			}
		}
		for _, p := range predicates {
			whole := p.UPPAAL(processName)
			for _, a := range p.Atoms() {
				if !strings.Contains(whole, a.UPPAAL(processName)) {
					t.Fatalf("%s lacks its atom %s", whole, a.UPPAAL(processName))
				}
			}
		}
		for _, p := range file.Properties {
			o := p.Observer()
			checkSteps(t, o)
			if err := errors.Join(o.WriteUPPAAL(io.Discard), o.WriteSVG(io.Discard)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
