package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// shape writes a tree with every operator in brackets.
func shape(e *Expr) string {
	var parts []string
	if e.Text != "" {
		parts = append(parts, e.Text)
	}
	for _, x := range e.Operands() {
		parts = append(parts, shape(x))
	}
	switch e.Kind {
	case Name, Number, Float, String, Paren:
		return parts[0]
	case Postfix, Field:
		parts[0], parts[1] = parts[1], parts[0]
	case Quantifier:
		parts[0] += " " + e.Binding.Name
	case Call:
		parts[0] = "call " + parts[0]
	case Index:
		parts[0] = "index " + parts[0]
	default:
	}
	return fmt.Sprintf("(%s)", strings.Join(parts, " "))
}

// Every parser takes any text and places its faults in it, and a printed
// expression parses back to the same tree.
func FuzzParsers(f *testing.F) {
	for _, seed := range []string{
		"a imply not b[i].c <? -  -2 ** f(x, 1.5e3) ? x' := 0 : \"s\"",
		"forall (i : int[0, N-1]) exists (j : scalar[2]) sum (k : T) a++ =< --b, x >>= 1",
		"const N 5, a[2] {1, 2}; typedef struct { int[0,3] a[T], b; } S; meta S s = {a: {1}, b: 2};",
		"int f(const S &s, clock &x[int[0,1]]) { for (i : T) do { if (a) return 1; else assert(b); } while (c); for (i = 0; i < 2; i++); }",
		"urgent broadcast chan c[2]; chan priority c[0] < default; Q(const T i) = P(i); system P < Q, R; gantt { P: a -> 1; }",
		`import "lib" { int f(int a); g = void h(); }; dynamic T(); IO P { a! } before_update { a = 1 }`,
		"clock x, y; const d", "i : T, j : int[0,1]", "c[i] ! // out", "E<> P(1).a && deadlock\n/* c */ a \\\n --> b\nsup{a}: x, y",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		placed := func(_ any, err error) {
			if fault, ok := errors.AsType[*Error](err); err != nil && (!ok || fault.Offset < 0 || fault.Offset > len(text) || fault.Cause == "") {
				t.Fatalf("a fault without place or cause: %#v", err)
			}
		}
		placed(ParseSelect(text))
		placed(ParseSync(text))
		placed(ParseParams(text))
		placed(ParseQuery(text))
		_, faults := ParseDecls(text)
		for _, fault := range faults {
			placed(nil, fault)
		}
		if same := ReplaceMembers(text, "", "", func(string) bool { return false }); same != text {
			t.Fatalf("replacing nothing gives %q", same)
		}
		for _, span := range SplitQueries(text) {
			if IsBlank(span.In(text)) {
				t.Fatalf("a blank query at %v", span)
			}
		}
		list, err := ParseList(text)
		placed(list, err)
		for _, e := range list {
			for _, written := range []string{e.String(), e.In(text), Fold(e.In(text))} {
				if again, err := ParseExpr(written); err != nil || shape(again) != shape(e) {
					t.Fatalf("%s is written %q, which reads as %v, %v", shape(e), written, again, err)
				}
			}
		}
	})
}
