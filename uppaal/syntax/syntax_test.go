package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a imply b or c":              "(|| (imply a b) c)",
		"a imply b imply c":           "(imply (imply a b) c)",
		"a || b and c xor d":          "(xor (|| a (&& b c)) d)",
		"not a == b":                  "(== (! a) b)",
		"not a && b":                  "(&& (! a) b)",
		"a | b ^ c & d != e >= f":     "(| a (^ b (& c (!= d (>= e f)))))",
		"a < b <? c << d + e * f":     "(< a (<? b (<< c (+ d (* e f)))))",
		"a - b - c / d % e":           "(- (- a b) (% (/ c d) e))",
		"2 * -a ** 2":                 "(* 2 (** (- a) 2))",
		"-a[1].b++":                   "(- (((index a 1) b) ++))",
		"a := b += c ? d : e ? f : g": "(= a (+= b (? c d (? e f g))))",
		"c ? a = 1 : b = 2":           "(? c (= a 1) (= b 2))",
		"a && forall (i : T) b || c":  "(&& a (forall i (|| b c)))",
		"sum(a, b) + sum (i : T) 1":   "(+ (call sum a b) (sum i 1))",
		"a =< 1 and b => 2":           "(&& (<= a 1) (>= b 2))",
		"a$1# /* x */ + // y\n E":     "(+ a$1# E)",
		"a \\\n + \\ \t\r\n\u00a0b":   "(+ a b)",
		"x' == 1.5e-3":                "(== (x ') 1.5e-3)",
	} {
		if e, err := ParseExpr(text); err != nil || shape(e) != want {
			t.Errorf("%s reads as %v, %v, want %s", text, e, err, want)
		}
	}
	if e, _ := ParseExpr("010"); e.Value != 10 {
		t.Errorf("010 is %d", e.Value)
	}
}

func TestTakesAddend(t *testing.T) {
	for text, want := range map[string]bool{
		"2*K": true, "10-K": true, "-f(a)": true, "(a << 1)": true, "(sum (i : T) i)": true,
		"a << 1": false, "a <? b": false, "b ? 1 : 2": false, "sum (i : T) i": false, "1 + -sum (i : T) i": false,
	} {
		if e, _ := ParseExpr(text); e.TakesAddend() != want {
			t.Errorf("%s takes an addend: %v", text, !want)
		}
	}
}

func describe(variables []*Variable) string {
	var parts []string
	for _, v := range variables {
		part := v.Name
		if v.Reference {
			part = "&" + part
		}
		if v.Type != nil {
			part = v.Type.String() + " " + part
		}
		if v.Type != nil && v.Type.Const {
			part = "const " + part
		}
		if part += strings.Repeat("[]", len(v.Sizes)); v.Init != nil {
			part += " ="
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestDeclarations(t *testing.T) {
	for _, c := range []struct {
		text string
		kind DeclKind
		want string
	}{
		{"int[0,N] a, b[2][T] = {{1}};", Variables, "int[0, N] a, int[0, N] b[][] ="},
		{"const T a = 1;;", Variables, "const T a ="},
		{"const N 5, M N+1, a[2] {1, 2};", Variables, "const int N =, const int M =, const int a[] ="},
		{"const M N;", Variables, "const int M ="},
		{"int A, E, sup, inf;", Variables, "int A, int E, int sup, int inf"},
		{"typedef scalar[3] S, Pair[2];", Typedef, "scalar[3] S, scalar[3] Pair[]"},
		{"const T f(int &a) { return a; }", Function, "const T f"},
		{"Q(const T i) := P(i, v);", Instance, "Q"},
		{"chan priority a, b[0] < default;", Priorities, ""},
		{"system A < B, C; progress { a; } gantt { P(i : T): a -> 1; }", System, ""},
		{`import "lib" { int f(); g = double h(double &a); };`, Foreign, "int f, double g"},
		{`dynamic Child(int a); import "lib" void f();`, Foreign, "void f"},
	} {
		decls, faults := ParseDecls(c.text)
		if len(faults) > 0 || len(decls) != 1 || decls[0].Kind != c.kind || describe(decls[0].Variables) != c.want {
			t.Errorf("%s gives %v, %v", c.text, decls, faults)
		}
	}
	for text, want := range map[string]string{
		"":                                       "",
		"const id_t i, urgent chan &c[N], T & v": "const id_t i, chan &c[], T &v",
		"clock x, y; const d, e; int[0,1] a[2]":  "clock x, clock y, const int d, const int e, int[0, 1] a[]",
	} {
		if params, err := ParseParams(text); err != nil || describe(params) != want {
			t.Errorf("the parameters %q are %s, %v", text, describe(params), err)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ text, want string }{ // ^ marks the place
		{"int a^", `expected ";", but the text ends here`},
		{"int a = 0^x10;", `expected ";", found "x10"`},
		{"int a = ^~1;", "the character '~' has no meaning here"},
		{"int ^if;", `expected a name, found "if"`},
		{"int a; ^/* b", "this comment is never closed"},
		{"int a = ^2147483649;", "does not fit in 32 bits"},
		{"void f() { ^void g() {} }", "cannot be declared inside another"},
		{"P = ^Q;", "expected a template with its arguments"},
		{"int a = " + strings.Repeat("(", maxNesting-1) + "^" + strings.Repeat("(", 9), "limit of 1000 levels"},
		{"void f() " + strings.Repeat("{", maxNesting) + "^{", "limit of 1000 levels"},
		{"int a = ^" + strings.Repeat("1+", maxChain+1) + "1;", "limit of 5000 operators"},
	} {
		_, faults := ParseDecls(strings.Replace(c.text, "^", "", 1))
		if len(faults) != 1 || faults[0].Offset != strings.Index(c.text, "^") || !strings.Contains(faults[0].Cause, c.want) {
			t.Errorf("%.40s gives %+v, want %s", c.text, faults, c.want)
		}
	}
}

func TestDeclarationsGoOnAfterAFault(t *testing.T) {
	decls, faults := ParseDecls("int a = ; int b; void f() { if (b) { b = ; } } typedef struct { int ; } S; int c;")
	if len(faults) != 3 || len(decls) != 2 || describe(decls[1].Variables) != "int c" {
		t.Errorf("got %v and %v", decls, faults)
	}
	if _, faults := ParseDecls(strings.Repeat("int ;", 100)); len(faults) != maxFaults {
		t.Errorf("got %d faults", len(faults))
	}
}

func TestQueries(t *testing.T) {
	for text, want := range map[string]QueryKind{
		"E<>!P.a": Possibly, "A [ ] not deadlock": Invariantly, "E[] A[0] > E": PotentiallyAlways, "A<> (a)": Eventually,
		"a-->b": LeadsTo, "A[0] == 1 --> b": LeadsTo, "control.Idle --> sup > 1": LeadsTo,
		"sup: a, b": Extremum, "inf{P.a}: x": Extremum, "bounds: a": Extremum,
		"Pr[<=1](<> a)": OtherEngine, "simulate 1 [<=5] {a}": OtherEngine, "E[<=5; 10](max: a)": OtherEngine,
		"control: A[] a": OtherEngine, "E<> control: A[] a": OtherEngine, "A[] a under S": OtherEngine,
		"sat: Chart": OtherEngine, "strategy S = minE(a)[<=1]: <> b": OtherEngine, "{a} control: A<> b": OtherEngine,
	} {
		if q, err := ParseQuery(text); err != nil || q.Kind != want {
			t.Errorf("%s gives %+v, %v, want kind %d", text, q, err, want)
		}
	}
	for _, text := range []string{"a", "E<>", "A[] E<> a", "a --> b --> c"} {
		if _, err := ParseQuery(text); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

func TestSplitQueries(t *testing.T) {
	const text = "// head\r\n/*\nE<> no\n*/\nE<> a // tail\r\n\r\nA[] b \\\r\n && c /* \n */ && d\n e --> f"
	var got []string
	for _, span := range SplitQueries(text) {
		got = append(got, Fold(span.In(text)))
	}
	if want := []string{"E<> a", "A[] b && c && d", "e --> f"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestReplaceMembers(t *testing.T) {
	got := ReplaceMembers("Pr[<=1](<> P . a && P(f(1), 2).a || P.ab || Q.a) // P.a", "a", "false", func(p string) bool { return p == "P" })
	if want := "Pr[<=1](<> false && false || P.ab || Q.a) // P.a"; got != want {
		t.Errorf("got %s", got)
	}
}

func ExampleParseList() {
	guard, _ := ParseList("x =< 2*K, not done")
	fmt.Println(guard[0], "and", guard[1])

	_, err := ParseList("x < < 3")
	if fault, ok := errors.AsType[*Error](err); ok {
		fmt.Println("at", fault.Offset, fault.Cause)
	}
	// Output:
	// x <= 2 * K and !done
	// at 4 expected an expression, found "<"
}
