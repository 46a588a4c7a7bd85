package score

import (
	"fmt"
	"slices"
	"strings"

	"muppa/pool"
	"muppa/uppaal/compile"
	"muppa/uppaal/syntax"
	"muppa/verify"
)

// A Verdict is the answer of the gate.
type Verdict string

// The verdicts of the gate.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Undecided Verdict = "undecided"
	Empty     Verdict = "empty" // no mutant is kept, so there is no score
)

// A Gate says whether a score is proved to reach its bar. With no bar it never fails,
// and passes if everything is decided.
type Gate struct {
	MinScore *float64 `json:"min_score"`
	Verdict  Verdict  `json:"verdict"`
	Reason   string   `json:"reason,omitempty"` // unless it passes
}

// decide is given the faults of the base as sentences.
func decide(bar *float64, c census, base *pool.Verification, faults []string) Gate {
	gate := func(v Verdict, format string, args ...any) Gate { return Gate{bar, v, fmt.Sprintf(format, args...)} }
	r := c.bounds()
	switch {
	case c.kept() == 0:
		return gate(Empty, "no mutant is kept, so there is no score")
	case bar != nil && len(faults) > 0:
		return gate(Fail, "--min-score fails, since the base itself is at fault")
	case bar != nil && r.Max < *bar && !r.Known:
		return gate(Fail, "the score is below --min-score, since no mutant can be killed")
	case bar != nil && r.Max < *bar && r.Min < r.Max:
		return gate(Fail, "the score is at most %.6g%%, which is below --min-score %.6g%%", 100*r.Max, 100**bar)
	case bar != nil && r.Max < *bar:
		return gate(Fail, "the score %.6g%% is below --min-score %.6g%%", 100*r.Max, 100**bar)
	case base.Has(verify.Undecided):
		return gate(Undecided, "a requirement is undecided on the base")
	case bar == nil && !c.settled():
		return gate(Undecided, "some mutants are undecided")
	case bar == nil:
		return Gate{Verdict: Pass}
	case base.AbortUndecided.Err != nil:
		return gate(Undecided, "--min-score is undecided, since the base may abort")
	case r.Min < *bar:
		return gate(Undecided, "--min-score is undecided, since the mutants that are left may bring the score to either side of it")
	case c.mayVanish():
		return gate(Undecided, "--min-score is undecided, since every mutant may yet be equivalent")
	default:
		return Gate{MinScore: bar, Verdict: Pass}
	}
}

// expectations holds the keys of the requirements that the base is meant to violate.
type expectations map[string]bool

// key lets a user name a requirement with other blanks and comments.
func key(requirement string) string {
	return strings.Join(strings.Fields(syntax.Fold(requirement)), "")
}

// expect joins the model's own expectations with those that the user names, which must
// be among the requirements.
func expect(own, named, requirements []string) (expectations, error) {
	e := expectations{}
	for _, query := range own {
		e[key(query)] = true
	}
	for _, name := range named {
		if !slices.ContainsFunc(requirements, func(r string) bool { return key(r) == key(name) }) {
			return nil, fmt.Errorf("--expect-violated: %q is none of the requirements that are checked%s", name, compile.Suggestion(name, requirements))
		}
		e[key(name)] = true
	}
	return e, nil
}

// faults returns a sentence for each thing that makes a base unfit to be scored.
func (e expectations) faults(base *pool.Verification) (sentences []string) {
	if base.Abort != nil {
		sentences = append(sentences, "the base can abort; muppa verify shows the run")
	}
	for _, a := range base.Answers {
		if a.Verdict == verify.Error && base.Abort == nil {
			sentences = append(sentences, fmt.Sprintf("the base can abort in %q; muppa verify shows the run", a.Requirement))
		} else if a.Verdict == verify.Violated && !e[key(a.Requirement)] {
			sentences = append(sentences, fmt.Sprintf("the base violates %q; if it is meant to, name that with --expect-violated", a.Requirement))
		}
	}
	return sentences
}

// unmet returns a sentence for each expectation that is proved wrong.
func (e expectations) unmet(base *pool.Verification) (sentences []string) {
	for _, a := range base.Answers {
		if a.Verdict == verify.Holds && e[key(a.Requirement)] {
			sentences = append(sentences, fmt.Sprintf("%q is expected to be violated, but holds on the base", a.Requirement))
		}
	}
	return sentences
}
