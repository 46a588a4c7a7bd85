package stbe

import (
	"fmt"
	"strings"
	"testing"

	"muppa/internal/engine/schedule"
	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/ta"
)

// proofs returns the proofs without a product that find two models bisimilar.
func proofs(t *testing.T, c *Checker, a, b ta.Model) (found []string) {
	systems := [2]*ta.System{c.system(a, 0), c.system(b, 0)}
	d := ta.Diff(systems[left], systems[right])
	if d == nil || d.None() {
		return nil
	}
	c.use(roomy)
	if c.alikeInIsolation(t.Context(), d) {
		found = append(found, "isolated")
	}
	// As in a check, a pair with no legal initial state is left to the game.
	if !c.Valid(a) || !c.Valid(b) {
		return found
	}
	sides := map[string][2]*ta.Semantics{"": {systems[left].Semantics(), systems[right].Semantics()}}
	if a, b, ok := d.Aligned(); ok {
		sides["aligned "] = [2]*ta.Semantics{a, b}
	}
	for how, pair := range sides {
		for kind, name := range [...]string{"identity", "identity on hulls", "fresh identity", "fresh identity on hulls"} {
			same := newIdentity(c.origins(), systems[left].Origin().Semantics(), pair[left], pair[right], c.budget)
			same.begin(kind < 2, kind%2 == 1)
			attempt, proved := same.attempts[len(same.attempts)-1], false
			for effort := 1 << 8; !proved && !attempt.ended && effort < schedule.First; effort = schedule.Next(effort) {
				proved = attempt.advance(t.Context(), effort)
			}
			same.release()
			if proved {
				found = append(found, how+name)
			}
		}
	}
	return found
}

// A wrong proof needs a rare edit, so this tries every mutant of each network.
func TestProofsHoldForEveryMutant(t *testing.T) {
	t.Parallel()
	var prover, player Checker
	tally := rig.Tally{}
	for g := range rig.Generators(t, 30) {
		n, o := g.Network(), mutate.Options{Operators: []string{"all"}}
		base := newTwofold(t, n, g.View(n)).Subject
		if g.IntN(5) == 0 {
			base, o.Sample = rig.Load(t, rig.Symmetric(g), ta.Reading{}, "exists (i : id_t) flag[i]"), 30
			tally["symmetric"] += o.Sample
		}
		made, err := mutate.Generate(t.Context(), base.Program, o)
		if err != nil {
			t.Fatal(err)
		}
		others := []mutate.Mutant{{ID: "the base", Network: base.Network}}
		for _, m := range made.Mutants {
			for _, o := range [...]mutate.Mutant{others[0], others[len(others)-1]} {
				a, b := ta.Model{Network: o.Network, Readings: base.Readings}, ta.Model{Network: m.Network, Readings: base.Readings}
				for _, proof := range proofs(t, &prover, a, b) {
					tally[proof]++
					systems := [2]*ta.System{ta.NewSystem(a.Network, a.Readings[0]), ta.NewSystem(b.Network, b.Readings[0])}
					if player.game.start(t.Context(), systems, roomy); player.game.play() == Different {
						t.Fatalf("%s and %s differ, but are proved bisimilar as %s\n%s", o.ID, m.ID, proof, base)
					}
				}
			}
			others = append(others, m)
		}
	}
	tally.Require(t, 100, "symmetric", "isolated", "identity", "identity on hulls", "fresh identity", "fresh identity on hulls", "aligned identity")
}

func TestWhatIsolationMayForget(t *testing.T) {
	const late = "A: x <= 5\nB: x <= 1\nA -> C; ; x == 5; ; x = 0\n" // B can be entered only early
	for _, c := range []struct {
		name, declarations, process, edit, partner string
		alike                                      bool
	}{
		{"an edge that its target blocks", "", late, "A -> B; ; x > 2", "", true},
		{"one that then holds up a broadcast", "broadcast chan c;", late, "A -> B; ; x > 2; c?", "D -> D; ; ; c!", false},
		{"one whose update faults", "int[0,1] v;", late, "A -> B; ; x > 2; ; v = 2", "", false},
		{"one whose partner faults", "chan c; int[0,1] v;", late, "A -> B; ; x > 2; c!", "D -> D; ; ; c?; v = 2", false},
		{"a guard that the invariant excludes", "", late, "A -> A; ; x > 5", "", true},
		{"a fault before that guard", "int v;", late, "A -> A; ; 1 / v > 0 && x > 5", "", false},
		{"a fault behind it", "int v;", late, "A -> A; ; x > 5 && 1 / v > 0", "", true},
		{"a guard that comes too late", "", "A -> C; ; x >= 5\n", "C -> C; ; x < 5", "", true},
		{"unless another process sets the clock", "", "A -> C; ; x >= 5\n", "C -> C; ; x < 5", "D -> D; ; ; ; x = 0", false},
		{"a value that nobody sets", "int v;", "A -> A; ; ; ; v = 1\n", "A -> A; ; v == 2", "D -> D; ; ; ; v = 3", true},
		{"one that another process sets", "int v;", "A -> A; ; ; ; v = 1\n", "A -> A; ; v == 2", "D -> D; ; ; ; v = 2", false},
		{"one that it counts up to", "int v;", "A -> A\n", "A -> A; ; v == 2; ; v = 0", "D -> D; ; ; ; v++", false},
		{"one that it sets by reference", "int v; void f(int &r) { r = 2; }", "A -> A\n", "A -> A; ; v == 2; ; v = 0", "D -> D; ; ; ; f(v)", false},
		{"one that it sets by index", "int i; int v[2];", "A -> A\n", "A -> A; ; v[1] == 2; ; v[1] = 0", "D -> D; ; ; ; i = 1, v[i] = 2", false},
		{"a channel with no partner", "chan c;", late, "A -> A; ; ; c!", "D -> D; ; ; c!", true},
		{"a faulting index of such a channel", "chan c[1]; int v = 1;", late, "A -> A; ; ; c[v]!", "", false},
		{"a reset that nothing reads", "", "A -> C\n", "A -> C; ; ; ; x = 0", "", true},
		{"a reset that another process reads", "", "A -> C\n", "A -> C; ; ; ; x = 0", "D -> D; ; x > 1", false},
	} {
		load := func(edit string) *rig.Subject {
			return rig.Load(t, rig.Sketch("clock x;"+c.declarations, "P, Q", "P\n"+c.process+edit, "Q\nD -> D\n"+c.partner), ta.Reading{})
		}
		a, b := load(""), load(c.edit)
		var checker Checker
		checker.use(roomy)
		d := ta.Diff(checker.system(a.Model, 0), checker.system(ta.Model{Network: b.Network.Rebase(a.Network), Readings: b.Readings}, 0))
		if alike := checker.alikeInIsolation(t.Context(), d); alike != c.alike {
			t.Errorf("%s: alike in isolation: %t", c.name, alike)
		}
	}
}

func TestRefinementAgreesWithTheGameAndRegions(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 80) {
		n := g.Network()
		view := g.View(n)
		var sides [2]twofold
		for s, network := range [...]oracle.Network{n, g.Relative(n)} {
			untimed := oracle.System{Network: network, View: view}.Untimed()
			sides[s] = newTwofold(t, untimed.Network, untimed.View)
		}
		verdict, formula := newUntimed([2]*ta.System{sides[left].System(), sides[right].System()}, roomy).advance(t.Context(), 1<<40, roomy.OrDefault())
		var player game
		player.start(t.Context(), [2]*ta.System{sides[left].System(), sides[right].System()}, roomy)
		if plain := player.play(); verdict != Undecided && plain != Undecided && verdict != plain {
			t.Fatalf("refinement says %s, the plain game %s\n%s\n%s", verdict, plain, sides[left], sides[right])
		}
		bisimilar, known := oracle.Bisimilar(sides[left].regions, sides[right].regions)
		if verdict == Undecided || !known {
			continue
		}
		if tally[verdict.String()]++; verdict != verdictOf(bisimilar) {
			t.Fatalf("refinement says %s\n%s\n%s", verdict, sides[left], sides[right])
		} else if verdict == Different {
			checkWitness(t, &Witness{Formula: formula}, sides)
		}
	}
	tally.Require(t, 10, "bisimilar", "different")
}

// Breadth first takes millions of states for each of these.
func TestLargeNetworksNeedFewStates(t *testing.T) {
	t.Parallel()
	trains, err := families.TrainGate(12, 1)
	if err != nil {
		t.Fatal(err)
	}
	counters := func(limit int) string {
		var templates, names []string
		for p := range 12 {
			names = append(names, fmt.Sprint("P", p))
			templates = append(templates, fmt.Sprintf("P%d\nA -> A; ; v[%[1]d] < %d; c[%[1]d]!; v[%[1]d]++", p, limit+min(p, 1)*(40-limit)))
		}
		return rig.Sketch("int v[12]; broadcast chan c[12];", strings.Join(names, ", "), templates...)
	}
	for name, c := range map[string]struct {
		a, b string
		want Verdict
	}{
		"a deep difference": {counters(40), counters(39), Different},
		"a redundant guard": {string(trains), strings.Replace(string(trains), "x &gt;= CROSS_MIN", "x &gt;= CROSS_MIN and x &gt; 1", 1), Bisimilar},
	} {
		a, b := rig.Load(t, c.a, ta.Reading{}), rig.Load(t, c.b, ta.Reading{})
		rebased := ta.Model{Network: b.Network.Rebase(a.Network), Readings: b.Readings}
		if r := Check(t.Context(), a.Model, rebased, roomy); r.Verdict != c.want || c.a == c.b {
			t.Errorf("%s: %s (%v)", name, r.Verdict, r.Reason)
		}
	}
}

func TestALaterCheckBuildsOnTheOrigin(t *testing.T) {
	t.Parallel()
	// Only one of the 4,096 settings of the switches opens the door.
	const model = "P\nA -> A; i : int[0,11]; ; flip[i]!; s[i] = !s[i]\nA -> B; ; forall (i : int[0,11]) s[i]\nB -> B; ; x > 1; flip[0]!"
	load := func(bound string) *rig.Subject {
		return rig.Load(t, rig.Sketch("bool s[12]; broadcast chan flip[12]; clock x;", "P", strings.Replace(model, "x > 1", bound, 1)), ta.Reading{})
	}
	base := load("x > 1")
	var checker Checker
	var states []int
	for _, bound := range []string{"x > 2", "x > 3"} {
		r := checker.Check(t.Context(), base.Model, ta.Model{Network: load(bound).Network.Rebase(base.Network), Readings: base.Readings}, Budget{})
		if states = append(states, r.States); r.Verdict != Different {
			t.Fatalf("%s: %s (%v)", bound, r.Verdict, r.Reason)
		}
	}
	if states[1] > states[0]/2 {
		t.Errorf("the checks took %v states", states)
	}
}

func TestACanonicalEditIsBisimilar(t *testing.T) {
	t.Parallel()
	var player game
	tally := rig.Tally{}
	for g := range rig.Generators(t, 60) {
		n := g.Network()
		// Two processes get templates that are alike, and some get only one place to rest.
		last := len(n.Processes) - 1
		for _, template := range n.Templates[:g.IntN(len(n.Templates)+1)] {
			for l := range template.Locations[1:] {
				template.Locations[1+l].Urgent, template.Locations[1+l].Committed = false, true
			}
		}
		n.Templates = append(n.Templates, n.Templates[n.Processes[0].Template])
		n.Processes[last].Template = len(n.Templates) - 1
		base := rig.Compile(t, &oracle.System{Network: n})
		made, err := mutate.Generate(t.Context(), base.Program, mutate.Options{Operators: []string{"all"}})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range made.Mutants {
			system := ta.NewSystem(m.Network, base.Readings[0])
			canonical := system.Canonical()
			if canonical == m.Network {
				continue
			}
			tally[m.Operator]++
			player.start(t.Context(), [2]*ta.System{system, ta.NewSystem(canonical, base.Readings[0])}, roomy)
			if player.play() == Different {
				t.Fatalf("%s differs from its canonical form\n%s", m.ID, base)
			}
		}
	}
	tally.Require(t, 20, "tad", "tmi")
}

func TestAnInterruptionNeverChangesAVerdict(t *testing.T) {
	t.Parallel()
	load := func(guard string) *rig.Subject {
		const counters = "P\nA -> A; ; ; ; a = (a + 1) % 40\nA -> A; ; x > 1; ; b = (b + 1) % 40\nA -> B; ; "
		return rig.Load(t, rig.Sketch("int a, b; clock x;", "P", counters+guard), ta.Reading{})
	}
	base, tally := load("a + b < 100"), rig.Tally{}
	for guard, want := range map[string]Verdict{"a + b < 101": Bisimilar, "a + b < 78": Different} {
		edit := ta.Model{Network: load(guard).Network.Rebase(base.Network), Readings: base.Readings}
		for after, r := 0, (Result{}); r.Verdict == Undecided; after += 1 + after/8 {
			r = Check(rig.Ending(after), base.Model, edit, Budget{})
			tally[r.Verdict.String()]++
			if r.Verdict != want && r.Verdict != Undecided {
				t.Errorf("%s, interrupted after %d looks: %s", guard, after, r.Verdict)
			}
		}
	}
	tally.Require(t, 20, "undecided")
}
