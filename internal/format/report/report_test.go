package report

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"muppa/dbm"
	"muppa/dedup"
	"muppa/mutate"
	"muppa/pool"
	"muppa/ta"
	"muppa/uppaal/document"
)

const (
	crossing = "../../examples/crossing.xml"
	markup   = "testdata/markup.xml"
)

// must stops the tests on an error in what they build on.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func pruneModel(t *testing.T, path string, scope pool.Scope, o mutate.Options) *pool.Pruning {
	return must(must(must(pool.Load(path)).Mutate(t.Context(), scope, o)).Prune(t.Context(), dedup.Options{}))
}

func pruneFiles(t *testing.T, paths ...string) *pool.Pruning {
	return must(must(pool.Read(t.Context(), paths, pool.Scope{}, pool.ReadOptions{})).Prune(t.Context(), dedup.Options{}))
}

// writeMutants returns a folder of mutants, with its manifest.
func writeMutants(t *testing.T, path string, o mutate.Options) string {
	t.Helper()
	dir, model := t.TempDir(), must(pool.Load(path))
	if err := model.WriteMutants(t.Context(), pool.Output{Dir: dir}, must(model.Mutants(t.Context(), "", o)), pool.Scope{}, pool.Work{}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (t *table[T]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &t.values) }

// pageData returns the data that a report holds.
func pageData(ctx context.Context, t *testing.T, pruning *pool.Pruning) *page {
	t.Helper()
	_, data, _ := bytes.Cut(must(HTML(ctx, pruning, nil, Options{})), []byte(`id="data">`))
	data, _, _ = bytes.Cut(data, []byte("</script>"))
	p := new(page)
	if err := json.Unmarshal(data, p); err != nil {
		t.Fatal(err)
	}
	return p
}

// checkDrawings fails unless each member's deltas lead to the templates of its XML.
func checkDrawings(t *testing.T, p *page, pruning *pool.Pruning) {
	t.Helper()
	for i, m := range p.Members {
		drawn := map[string]*automaton{}
		for _, a := range p.Automata[:p.Reference.Size] {
			drawn[a.Name] = a
		}
		for _, d := range m.Deltas {
			drawn[p.Automata[d.Automaton].Name] = p.Automata[d.Automaton].patched(d)
		}
		for _, want := range modelOf(must(document.Parse(m.Name, must(pruning.AppendXML(nil, i))))).automata {
			if got := drawn[want.Name].facts(); !slices.Equal(got, want.facts()) {
				t.Fatalf("%s, template %s:\ngot  %v\nwant %v", m.Name, want.Name, got, want.facts())
			}
		}
	}
}

func TestMutantsInMemoryAndInAFolderLookAlike(t *testing.T) {
	for order := 1; order <= 2; order++ {
		o := mutate.Options{Operators: []string{"all"}, Sample: 80, Order: order}
		pruning := pruneModel(t, crossing, pool.Scope{}, o)
		memory, files := pageData(t.Context(), t, pruning), pageData(t.Context(), t, pruneFiles(t, writeMutants(t, crossing, o)))
		checkDrawings(t, memory, pruning)
		if len(memory.Automata) != 3 || !reflect.DeepEqual(memory.Automata, files.Automata) || !slices.Equal(memory.Lines.values, files.Lines.values) {
			t.Errorf("order %d: the pages store different automata or lines", order)
		}
		for i, m := range memory.Members {
			if !reflect.DeepEqual(m.Deltas, files.Members[i].Deltas) || m.Deltas == nil && m.Lines == nil {
				t.Errorf("%s: deltas %+v in memory, %+v from its file", m.Name, m.Deltas, files.Members[i].Deltas)
			}
			if (m.Witness != nil) != (m.Status == pool.Kept) {
				t.Errorf("%s is %s and has the witness %v", m.Name, m.Status, m.Witness)
			}
		}
	}
}

func TestLabelsKeepTheirPlaces(t *testing.T) {
	d := must(document.Parse("m.xml", []byte(`<nta><template><name>T</name><branchpoint id="b"/>
		<location id="a" x="1" y="2"><name x="3" y="4">A</name></location><init ref="a"/>
		<transition><source ref="a"/><target ref="b"/><label kind="guard" x="5" y="-6">true</label><nail x="7" y="8"/></transition>
		</template></nta>`)))
	m := modelOf(d)
	m.placeLabels(d)
	want := `{"name":"T","initial":"a","locations":[{"id":"b","kind":"branchpoint"},{"id":"a","name":"A","at":[1,2],"labelAt":{"name":[3,4]}}],` +
		`"edges":[{"source":"a","target":"b","guard":"true","nails":[[7,8]],"labelAt":{"guard":[5,-6]}}]}`
	if got := string(must(json.Marshal(m.automata[0]))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestConsensusOfMutantsIsTheirBase(t *testing.T) {
	pruning := pruneFiles(t, must(filepath.Glob(filepath.Join(writeMutants(t, crossing, mutate.Options{Sample: 60}), "*.xml")))...)
	p := pageData(t.Context(), t, pruning)
	checkDrawings(t, p, pruning)
	if p.Reference.Kind != "consensus" || slices.ContainsFunc(p.Members, func(m member) bool { return m.Witness != nil }) {
		t.Fatalf("the reference is %+v, or there is a witness against it", p.Reference)
	}
	for i, want := range modelOf(must(pool.Load(crossing)).Document).automata {
		if got := p.Automata[i].facts(); !slices.Equal(got, want.facts()) {
			t.Errorf("got  %v\nwant %v", got, want.facts())
		}
	}
}

func TestMutantsOfAnotherModelShareItsTemplate(t *testing.T) {
	other := must(filepath.Glob(filepath.Join(writeMutants(t, "../../examples/ca.xml", mutate.Options{Sample: 12}), "*.xml")))
	pruning := pruneFiles(t, append(other, writeMutants(t, markup, mutate.Options{Sample: 3}))...)
	p := pageData(t.Context(), t, pruning)
	checkDrawings(t, p, pruning)
	if len(p.Automata) != 2 {
		t.Errorf("the page stores %d automata for the mutants of two", len(p.Automata))
	}
}

func TestEndedRunStillHasEveryDrawing(t *testing.T) {
	pruning := pruneFiles(t, writeMutants(t, crossing, mutate.Options{Sample: 10}))
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("the time ran out"))
	p := pageData(ctx, t, pruning)
	checkDrawings(t, p, pruning)
	if m := p.Members[0]; p.Stopped != "the time ran out" || m.Witness != nil || m.NoWitness != p.Stopped {
		t.Errorf("stopped: %q, first member: %+v", p.Stopped, m)
	}
}

func TestAHurriedPageListsMembersWithoutDrawings(t *testing.T) {
	pruning, hurry := pruneFiles(t, writeMutants(t, crossing, mutate.Options{Sample: 10})), make(chan struct{})
	close(hurry)
	if page := must(HTML(t.Context(), pruning, nil, Options{Hurry: hurry})); bytes.Count(page, []byte(`"unread":true`)) != 10 {
		t.Error("some members are drawn, or not listed")
	}
}

func TestLongRunKeepsItsEndsAndItsTime(t *testing.T) {
	steps := slices.Repeat([]ta.Step{{Delay: dbm.Units(2), Action: "tick"}}, 1000)
	steps[999].Action = strings.Repeat("é", 2*maxText)
	var p page
	run := p.addRun(steps)
	want := []step{
		{Delay: "2", Action: "tick"}, {Delay: "1840", Omitted: 920}, {Delay: "2", Action: strings.Repeat("é", maxText) + "…"},
	}
	if len(run) != firstSteps+1+lastSteps || run[firstSteps] != 1 || !slices.Equal(p.Steps.values, want) {
		t.Errorf("run %v of %+v", run, p.Steps.values)
	}
}
