package muppa_test

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muppa/dedup"
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
	"muppa/uppaal"
)

func fuzzFile(t *testing.T, path, content string) string {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fuzzReason(t *testing.T, reason error) {
	t.Helper()
	if reason != nil && strings.HasPrefix(reason.Error(), "internal error") {
		t.Fatal(reason)
	}
}

// Any file is either refused by name, or has mutants that can be written and read back.
func FuzzDocument(f *testing.F) {
	saved, err := os.ReadFile(filepath.Join("testdata", "models", "saved.xml"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(saved, uint64(0))
	f.Add([]byte("<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<nta><declaration/><template><name>P</name>"+
		"<declaration>chan a, b; clock x; // \xe9\r\n</declaration><location id='a'/><location id='b'><name>B</name><urgent/></location>"+
		"<branchpoint id='c'/><init ref='a'/><transition><source ref='a'/><target ref='b'/><label kind='guard'><![CDATA[x<1]]></label>"+
		"<label kind='synchronisation'>a<!-- -->!</label><label kind='assignment'>x&#61;1</label></transition></template>"+
		"<instantiation>Q := P();</instantiation><system>system Q;</system><queries><query><formula>E&lt;>Q.B</formula></query></queries></nta>"), uint64(1))
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		model, err := uppaal.Parse("m.xml", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m.xml: ") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		made, err := mutate.Generate(t.Context(), model, mutate.Options{Operators: []string{"all"}, Sample: 4, Seed: seed, Order: 1 + int(seed%2)})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range made.Mutants {
			xml, err := model.Append(nil, m.Edit)
			if err == nil {
				_, err = uppaal.Parse(m.ID, xml)
			}
			if err != nil {
				t.Fatalf("%s: %v\n%s", m.ID, err, xml)
			}
		}
	})
}

// A file of queries is either refused with a line and column, or answered.
func FuzzQueries(f *testing.F) {
	f.Add("E<> Guest(0).Wait and Guest(1).x - Guest(0).y > 2 // both\n/* all */\nA[] not deadlock\n")
	f.Add("A[] forall (i : id_t) Guest(i).Wait imply Guest(i).x != 2*K\r\nBar.Wait --> \\\r\n Bar.Open xor orders / orders\r\n")
	f.Add("E[] (sum (i : id_t) Guest(i).Idle) == 2\nA<> exists (i : int[0,1]) Guest(i)._id2\nsup{Bar.Open}: orders, Guest(0).x\nPr[<=1](<> Bar.Wait)")
	model, err := pool.Load(filepath.Join("testdata", "models", "saved.xml"))
	if err != nil {
		f.Fatal(err)
	}
	path := filepath.Join(f.TempDir(), "f.q")
	f.Fuzz(func(t *testing.T, queries string) {
		v, err := model.Verify(t.Context(), pool.Scope{Queries: []string{fuzzFile(t, path, queries)}}, pool.Work{Budget: stbe.Budget{States: 100}})
		if err != nil {
			fault, _ := errors.AsType[*uppaal.Error](err)
			if unsupported, ok := errors.AsType[*uppaal.Unsupported](err); ok {
				fault = &unsupported.Use
			}
			if fault == nil || fault.File != path || fault.Line < 1 || fault.Column < 1 || fault.Cause == "" || err.Error() == "" {
				t.Fatalf("an error without place or cause: %v", err)
			}
			return
		}
		for _, a := range v.Answers {
			fuzzReason(t, a.Reason.Err)
		}
	})
}

// fuzzModel has a place for each text that FuzzVerdict varies.
const fuzzModel = `<nta><declaration>%s</declaration>
<template><name>P</name><parameter>%s</parameter><declaration>clock x;</declaration>
<location id="a"><name>A</name></location><location id="b"><name>B</name><label kind="invariant">%s</label></location><init ref="a"/>
<transition><source ref="a"/><target ref="b"/><label kind="select">%s</label><label kind="guard">%s</label>
<label kind="synchronisation">%s</label><label kind="assignment">%s</label></transition>
<transition><source ref="b"/><target ref="a"/><label kind="assignment">x = 0</label></transition></template>
<template><name>Q</name><declaration>clock y;</declaration>
<location id="c"><name>C</name></location><location id="d"><name>D</name><committed/></location><init ref="c"/>
<transition><source ref="c"/><target ref="d"/><label kind="guard">%s</label><label kind="synchronisation">%s</label></transition>
<transition><source ref="d"/><target ref="c"/><label kind="assignment">y = 1</label></transition></template>
<system>%s</system><queries><query><formula>%s</formula></query></queries></nta>`

// From a model to verdicts: nothing fails inside, a model never differs from
// itself, and a mutant's file gets the verdict that the mutant gets in memory.
func FuzzVerdict(f *testing.F) {
	f.Add(uint64(0), "chan c; int[0,3] n;", "", "x <= 3", "", "x > 1", "c!", "n++", "y >= 2", "c?", "system P, Q;", "A[] n < 3")
	f.Add(uint64(1), "broadcast chan c[2]; clock z[2]; bool b; chan priority c[0] < default;", "const int[0,1] i", "b imply z[i] < 4",
		"j : int[0,1]", "forall (k : int[0,1]) z[k] - x <= j", "c[j]!", "z[j] = 2, b = !b", "y == 2 || y > 3", "c[b]?", "system P < Q;", "P(0).B --> Q.C")
	f.Add(uint64(2), "typedef struct { int[0,3] a[2]; bool b; } S; S s; const S t = {{1, 2}, true}; urgent chan c;\n"+
		"S f(int k, S &r) { S v = t; for (i : int[0,1]) v.a[i] = (r.a[i] + k) % 3; while (k > 0) k--; return v; }",
		"S &r, int k", "x <= r.a[0]", "", "r != t", "c!", "r = f(k, s), k = k ? 0 : 1", "s.a[1] < 2", "c?", "R = P(s, 1); system R, Q;", "E<> deadlock")
	f.Add(uint64(3), "chan c; meta int m; typedef scalar[2] T; T v; int a[T];", "", "x < 2 && a[v] < 2", "t : T", "x >= 1, t != v", "c?",
		"v = t, m = 1 << a[t], a[v] += m / 2", "", "", "system P;", "E[] P.x < 5")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, seed uint64, declarations, parameters, invariant, choice, guard, sync, update, otherGuard, otherSync, system, query string) {
		var texts []any
		for _, text := range []string{declarations, parameters, invariant, choice, guard, sync, update, otherGuard, otherSync, system, query} {
			texts = append(texts, html.EscapeString(text))
		}
		xml := fmt.Sprintf(fuzzModel, texts...)
		if model, err := uppaal.Parse("m.xml", []byte(xml)); err != nil || model.Network.Processes() > 8 || len(model.Network.Clocks) > 16 {
			return
		}
		model, err := pool.Load(fuzzFile(t, filepath.Join(dir, "base.xml"), xml))
		if err != nil {
			t.Fatal(err)
		}
		fuzzVerdicts(t, model, seed)
	})
}

func fuzzVerdicts(t *testing.T, model *pool.Model, seed uint64) {
	ctx, path, budget := t.Context(), model.Document.Path, stbe.Budget{States: 60, Memory: 64 << 20}
	self, _, err := pool.Check(ctx, path, path, pool.Scope{}, pool.Work{Budget: budget})
	if _, unsupported := errors.AsType[*uppaal.Unsupported](err); unsupported || errors.Is(err, dedup.ErrNoInitialState) {
		return
	}
	if fuzzReason(t, self.Reason); err != nil || self.Verdict == stbe.Different {
		t.Fatalf("against itself the model is %v, %v", self.Verdict, err)
	}
	v, err := model.Verify(ctx, pool.Scope{}, pool.Work{Budget: budget})
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range v.Answers {
		fuzzReason(t, a.Reason.Err)
	}
	models, err := model.Mutate(ctx, pool.Scope{}, mutate.Options{Operators: []string{"all"}, Sample: 3, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	pruning, err := models.Prune(ctx, dedup.Options{Jobs: 1, Budget: budget})
	if err != nil {
		t.Fatal(err)
	}
	for i, fate := range pruning.Records {
		if fuzzReason(t, fate.Reason.Err); fate.Reason.Err != nil || i > 0 {
			continue
		}
		xml, err := models.AppendXML(nil, i)
		if err != nil {
			t.Fatal(err)
		}
		d, _, err := pool.Check(ctx, path, fuzzFile(t, path+".mutant.xml", string(xml)), pool.Scope{}, pool.Work{Budget: budget})
		if fuzzReason(t, d.Reason); err != nil || d.Verdict != stbe.Undecided && (d.Verdict == stbe.Bisimilar) != (fate.Status == pool.Equivalent) {
			t.Fatalf("%s is %s in memory, but as a file %v, %v", models.Members[i].ID, fate.Status, d.Verdict, err)
		}
	}
}
