package stbe

import (
	"testing"

	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// randomPool returns some versions of a random network: mutants, or files rebased on the first
// or on their consensus.
func randomPool(t *testing.T, g *oracle.Generator) []rig.Mutant {
	const size = 9
	n := g.Network()
	view := g.View(n)
	base := newTwofold(t, n, view)
	pool := base.Mutants(t, g, size)
	kind := g.IntN(4)
	if kind < 2 {
		return pool
	}
	for i := 1; i < len(pool); i += 2 {
		pool[i].Apart = newTwofold(t, g.Relative(n), view).Subject
	}
	networks := make([]*ta.Network, len(pool))
	for i, m := range pool {
		networks[i] = m.Apart.Network
	}
	origin := base.Network
	if kind == 3 {
		origin = ta.Consensus(networks)
	}
	for i, m := range pool {
		pool[i].Shared = ta.Model{Network: networks[i].Rebase(origin), Readings: m.Apart.Readings}
	}
	return pool
}

func TestShortCutsAgreeWithThePlainGame(t *testing.T) {
	t.Parallel()
	var checker Checker
	tally := rig.Tally{}
	for g := range rig.Generators(t, 60) {
		pool := randomPool(t, g)
		for i, b := range pool {
			if r := checker.Check(t.Context(), b.Shared, b.Apart.Model, roomy); r.Verdict != Bisimilar && !ranOut(r) {
				t.Fatalf("the two forms of one model are %s (%v)\n%s\n%s", r.Verdict, r.Reason, pool[0].Apart, b.Apart)
			}
			for _, a := range []rig.Mutant{pool[0], pool[g.IntN(i+1)]} {
				plain := Check(t.Context(), a.Apart.Model, b.Apart.Model, roomy)
				if ranOut(plain) {
					tally["too large"]++
					continue
				}
				tally[plain.Verdict.String()]++
				for name, verdict := range shortCuts(t, &checker, a.Shared, b.Shared) {
					if tally[name]++; verdict != plain.Verdict || verdict == Undecided {
						t.Fatalf("%s says %s, the plain game %s (%v)\nbase %s\n%s\n%s", name, verdict, plain.Verdict, plain.Reason, pool[0].Apart, a.Apart, b.Apart)
					}
				}
			}
		}
	}
	tally.Require(t, 5, "bisimilar", "different", "shared", "isolated", "identity", "guided", "walked", "reduced")
}

// shortCuts returns the verdicts of all that applies. A check tries the proofs
// without a product only on large games, so they are also called directly.
func shortCuts(t *testing.T, c *Checker, a, b ta.Model) map[string]Verdict {
	verdicts := map[string]Verdict{}
	for i, pair := range [][2]ta.Model{{a, b}, {b, a}} {
		if r := c.Check(t.Context(), pair[0], pair[1], roomy); !ranOut(r) {
			verdicts[[...]string{"shared", "shared and swapped"}[i]] = r.Verdict
		}
	}
	systems := [2]*ta.System{c.system(a, 0), c.system(b, 0)}
	if c.game.start(t.Context(), systems, roomy); c.game.root != nil {
		c.game.guide.start()
		if verdict := c.game.play(); verdict != Undecided {
			verdicts["guided"] = verdict
		}
		if f := newWalker(systems, c.archiveOf(systems[left].Origin())).advance(t.Context(), quickEffort); f != nil {
			if _, err := c.confirm(t.Context(), &Witness{Formula: f}, systems); err != nil {
				t.Fatalf("a walk gives %s: %v", f.Text(a.Readings[0]), err)
			}
			verdicts["walked"] = Different
		}
	}
	if d := ta.Diff(systems[left], systems[right]); d != nil {
		c.game.start(t.Context(), d.Reduced(), roomy)
		if verdict := c.game.play(); verdict != Undecided {
			verdicts["reduced"] = verdict
		}
	}
	for _, proof := range proofs(t, c, a, b) {
		verdicts[proof] = Bisimilar
	}
	return verdicts
}

func TestAnswersDependOnBehaviourAlone(t *testing.T) {
	t.Parallel()
	var checker Checker
	var transcript Transcript
	tally := rig.Tally{}
	for g := range rig.Generators(t, 60) {
		pool := randomPool(t, g)
		// Each member has the first one that it is bisimilar to.
		class := make([]int, len(pool))
		var witnesses []*Witness
		for i, m := range pool {
			for ; class[i] < i; class[i]++ {
				r := checker.Check(t.Context(), pool[class[i]].Shared, m.Shared, roomy)
				if r.Verdict == Bisimilar {
					break
				} else if r.Verdict == Different && class[i] < 2 {
					witnesses = append(witnesses, r.Witness)
				}
			}
		}
		for _, w := range witnesses {
			q := Question{Witness: w, Detailed: g.IntN(2) == 0, Steps: Steps(Budget{})}
			must := func(a Answer, err error) Answer {
				if err != nil {
					t.Fatal(err)
				}
				return a
			}
			usual := must(checker.AskOrigin(t.Context(), q, pool[0].Shared, &transcript))
			answers := make([]Answer, len(pool))
			for i, m := range pool {
				answers[i] = must(new(Checker).Ask(t.Context(), q, m.Apart.Model))
				others := map[string]Answer{"shared": must(checker.Ask(t.Context(), q, m.Shared))}
				if class[i] != i {
					others["bisimilar"] = answers[class[i]]
				}
				if checker.Answers(&transcript, w, m.Shared) {
					others["untouched"] = usual
				} else if edit := checker.system(m.Shared, 0); edit.SharesStates(transcript.origin) && len(transcript.looks) > 0 && checker.Valid(m.Shared) {
					// These witnesses are too short for the looks to be compared, so that is done here.
					alike := true
					for k := range transcript.looks {
						alike = alike && transcript.alike(k, edit)
					}
					if alike {
						others["alike"] = usual
					}
				}
				for name, other := range others {
					if tally[name]++; other != answers[i] {
						t.Fatalf("%s (detailed: %t): %s answers %v, want %v\nbase %s\n%s\nclass of %s",
							w.Formula.Text(m.Shared.Readings[0]), q.Detailed, name, other, answers[i], pool[0].Apart, m.Apart, pool[class[i]].Apart)
					}
				}
			}
		}
	}
	tally.Require(t, 500, "shared", "bisimilar", "untouched", "alike")
}
