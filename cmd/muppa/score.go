package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"muppa"
	"muppa/dedup"
	"muppa/internal/folder"
	"muppa/stbe"
)

type scoreCommand struct {
	Model    string        `arg:"" help:"A UPPAAL model (.xml)."`
	MinScore share         `help:"Exit with status 1 below this score, such as 0.8 or 80%." placeholder:"P"`
	Report   reportFlag    `embed:""`
	Scope    scopeFlags    `embed:""`
	Mutation mutationFlags `embed:""`
	Work     workFlags     `embed:""`
	Format   jsonFlag      `embed:""`
}

func (*scoreCommand) Help() string {
	return `Mutates, prunes, and checks each kept mutant. A requirement kills a mutant when its verdict differs from that on the base.

Examples:

	muppa score model.xml
	muppa score model.xml --cdl timing.cdl --min-score 80%`
}

// A share is a number from 0 to 1. One above 1, or with a % sign, is a percentage.
type share float64

func (p *share) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(string(text), "%")
	v, err := strconv.ParseFloat(number, 64)
	if percent || v > 1 {
		v /= 100
	}
	if err != nil || !(0 <= v && v <= 1) {
		return fmt.Errorf("expected a share such as 0.8 or 80%%, found %q", text)
	}
	*p = share(v)
	return nil
}

func (c *scoreCommand) run(s *session) (status, error) {
	pool, err := mutatedPool(s, c.Model, c.Scope, c.Mutation)
	if err != nil {
		return badInput, err
	}
	if !pool.HasRequirements() {
		return badInput, errors.New(c.Model + " has no requirement to check: give some with --queries or --cdl")
	}
	pruning, err := prune(s, pool, c.Work, dedup.Options{})
	if err != nil {
		return badInput, err
	}
	score, err := pruning.Score(s.ctx, muppa.ScoreOptions{Work: c.Work.work(s, "scoring")})
	if err != nil {
		return badInput, err
	}
	if s.warn(score.Baseline.Warnings[len(pool.Comparison.Warnings):]); c.Format.JSON {
		err = printJSON(s, scoreJSON(score))
	} else {
		s.printScore(score)
	}
	if err == nil {
		err = c.Report.write(s, pruning, score, c.Work)
	}
	result := s.pruningStatus(pruning)
	if score.Value() < float64(c.MinScore) {
		s.say("the score is below --min-score %s", percent(float64(c.MinScore)))
		result = answerIsNo
	} else if len(score.With(muppa.Undecided)) > 0 {
		result = undecided
	}
	return result, err
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// maxWitnessesShown is how many survivors get their whole witness; the others get a line.
const maxWitnessesShown = 10

func (s *session) printScore(score *muppa.Score) {
	s.printComparison(score.Comparison)
	s.printSurvivors(score)
	s.listMembers(score.Pool, "undecided", func(i int) error {
		if score.Outcomes[i].Status != muppa.Undecided {
			return nil
		}
		return score.Outcomes[i].Reason
	})
	s.printTimeLocks(score.Baseline.TimeLocks)
	s.printKillers(score)
	rows := [][]string{{"operator", "generated", "dropped", "kept", "killed", "survived", "undecided", "score"}}
	tallies := score.Tallies()
	for _, t := range tallies {
		value := percent(t.Score())
		if t.Kept() == 0 {
			value = "-"
		}
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(t.Members), strconv.Itoa(t.Members - t.Kept()), strconv.Itoa(t.Kept())},
			counts(t, muppa.Killed, muppa.Survived, muppa.Undecided), []string{value}))
	}
	s.print("")
	s.table(rows)
	total := tallies[len(tallies)-1]
	s.print("\nScore: %s (%d of %s killed)", percent(total.Score()), total.Count[muppa.Killed], plural(total.Kept(), "kept mutant"))
}

func (s *session) printSurvivors(score *muppa.Score) {
	for k, i := range score.With(muppa.Survived) {
		m, o := score.Members[i], score.Outcomes[i]
		if k == 0 {
			s.print("\nSurvivors")
		}
		if s.print("  %s: %s", m.Name, m.Description); o.TimeLock {
			s.print("    it can stop time, which the base cannot")
		}
		who := [2]string{"the base", "the mutant"}
		switch w := o.Difference.Witness; {
		case w == nil:
			s.print("    no difference from the base is known: %s", reasonText(o.Difference.Reason))
		case k < maxWitnessesShown:
			s.printWitness("    ", w, who)
		default:
			s.print("    only %s: %s", who[w.Holder], shortenStart(w.Formula, 100))
		}
	}
}

// shortenStart keeps the end of a witness, where the difference is.
func shortenStart(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return "..." + string(runes[len(runes)-length:])
	}
	return text
}

func (s *session) printKillers(score *muppa.Score) {
	onBase := map[string]string{}
	for _, a := range score.Baseline.Answers {
		onBase[a.Requirement] = a.Verdict.String()
	}
	s.print("\n%6s  %-9s  %s", "kills", "on base", "requirement")
	var idle []string
	for _, k := range score.Killers {
		if s.print("%6d  %-9s  %s", len(k.Kills), onBase[k.Name], shorten(k.Name, 100)); len(k.Kills) == 0 {
			idle = append(idle, k.Name)
		}
	}
	if idle != nil {
		s.print("\nThese kill nothing:")
	}
	for _, name := range idle {
		s.print("  %s", shorten(name, 100))
	}
}

type (
	scoreResult struct {
		Format       int              `json:"format"`
		Score        float64          `json:"score"`
		Compared     muppa.Comparison `json:"compared"`
		Base         []answerResult   `json:"base"`
		TimeLocks    []muppa.TimeLock `json:"time_locks"`
		Requirements []killerResult   `json:"requirements"`
		Mutants      []mutantResult   `json:"mutants"`
	}
	killerResult struct {
		Requirement string   `json:"requirement"`
		Kills       []string `json:"kills"`
	}
	mutantResult struct {
		ID          string            `json:"id"`
		Operator    string            `json:"operator"`
		Description string            `json:"description"`
		Status      muppa.Status      `json:"status"`
		KilledBy    []string          `json:"killed_by"`
		Reason      string            `json:"reason,omitempty"`
		Witness     *stbe.Explanation `json:"witness,omitempty"`
		TimeLock    bool              `json:"time_lock,omitempty"`
	}
)

func scoreJSON(score *muppa.Score) scoreResult {
	r := scoreResult{
		folder.Format, score.Value(), score.Comparison, answersJSON(score.Baseline),
		append([]muppa.TimeLock{}, score.Baseline.TimeLocks...), []killerResult{}, []mutantResult{},
	}
	for _, k := range score.Killers {
		r.Requirements = append(r.Requirements, killerResult{k.Name, names(score.Pool, k.Kills)})
	}
	for i, o := range score.Outcomes {
		m := score.Members[i]
		r.Mutants = append(r.Mutants, mutantResult{
			m.Name, m.Operator, m.Description, o.Status, append([]string{}, o.KilledBy...), reasonText(o.Reason), o.Difference.Witness, o.TimeLock,
		})
	}
	return r
}
