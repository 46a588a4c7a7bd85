package requirement_test

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muppa/internal/testing/oracle"
	"muppa/pool"
	"muppa/stbe"
	"muppa/verify"
)

// must is for steps that only prepare a test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pick[T any](g *oracle.Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// withLocals gives the template P of a sketch its parameters and declarations.
func withLocals(xml, parameters, declarations string) string {
	const head = "<template><name>P</name>"
	return strings.Replace(xml, head, head+"<parameter>"+parameters+"</parameter><declaration>"+declarations+"</declaration>", 1)
}

func withQueries(xml string, queries ...string) string {
	list := "<queries>"
	for _, query := range queries {
		list += "<query><formula>" + html.EscapeString(query) + "</formula></query>"
	}
	return strings.Replace(xml, "</nta>", list+"</queries></nta>", 1)
}

// verdicts returns the verdict on each requirement of a file, by its name.
func verdicts(t *testing.T, path string, scope pool.Scope) (map[string]verify.Verdict, error) {
	t.Helper()
	model, err := pool.Load(path)
	if err != nil {
		return nil, err
	}
	v, err := model.Verify(t.Context(), scope, pool.Work{})
	if err != nil {
		return nil, err
	}
	byName := map[string]verify.Verdict{}
	for _, a := range v.Answers {
		byName[a.Requirement] = a.Verdict
	}
	return byName, nil
}

// bisimilar compares two files, and fails unless both orders give the same verdict.
func bisimilar(t *testing.T, a, b string, scope pool.Scope) bool {
	t.Helper()
	forth, _, err := pool.Check(t.Context(), a, b, scope, pool.Work{})
	back, _, errBack := pool.Check(t.Context(), b, a, scope, pool.Work{})
	if err != nil || errBack != nil || forth.Verdict != back.Verdict || forth.Verdict == stbe.Undecided {
		t.Fatalf("one order gives %+v, %v, and the other %+v, %v", forth, err, back, errBack)
	}
	return forth.Verdict == stbe.Bisimilar
}
