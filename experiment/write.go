package experiment

import (
	"context"
	"slices"
	"strconv"

	"muppa/internal/format/folder"
	"muppa/internal/format/text"
	"muppa/pool"
)

const resultsKind = "experiment results"

// CheckOutput says, before any work is done, whether a folder can take a result.
func CheckOutput(ctx context.Context, out pool.Output) error {
	files := new(Result).files()
	return target(out).Check(ctx, func(name string) bool {
		return slices.ContainsFunc(files, func(f folder.File) bool { return f.Name == name })
	})
}

func target(out pool.Output) folder.Target {
	return folder.Target{Dir: out.Dir, Kind: resultsKind, Force: out.Force, Jobs: 1}
}

// Write writes runs.csv, summary.csv, operators.csv, samples.csv and the box plot
// act.svg.
func (r *Result) Write(ctx context.Context, out pool.Output) error {
	return target(out).Write(ctx, folder.Manifest{Seed: &r.Seed}, r.files())
}

func (r *Result) files() []folder.File {
	return []folder.File{
		folder.Bytes("runs.csv", text.CSV(r.runRows())),
		folder.Bytes("summary.csv", text.CSV(r.summaryRows())),
		folder.Bytes("operators.csv", text.CSV(r.operatorRows())),
		folder.Bytes("samples.csv", text.CSV(r.sampleRows())),
		{Name: "act.svg", Append: func([]byte) ([]byte, error) { return plot(r.Summaries()) }},
	}
}

// seconds writes a time to the nanosecond.
func seconds(s float64) string { return strconv.FormatFloat(s, 'f', 9, 64) }

func (r *Result) runRows() [][]string {
	rows := [][]string{{
		"subject", "approach", "sample", "repetition", "seconds", "act", "pairs_checked", "pairs_inferred", "classes", "timed_out", "undecided",
	}}
	for _, run := range r.Runs {
		rows = append(rows, []string{
			run.Subject, run.Approach, strconv.Itoa(run.Sample), strconv.Itoa(run.Repetition), seconds(run.Seconds), seconds(run.ACT),
			strconv.Itoa(run.Checked), strconv.Itoa(run.Inferred), strconv.Itoa(run.Classes), strconv.FormatBool(run.TimedOut), strconv.Itoa(run.Undecided),
		})
	}
	return rows
}

func (r *Result) summaryRows() [][]string {
	rows := [][]string{{
		"subject", "approach", "runs", "act_min", "act_q1", "act_median", "act_q3", "act_max", "act_mean", "pairs_checked", "timed_out", "undecided",
	}}
	for _, s := range r.Summaries() {
		rows = append(rows, []string{
			s.Subject, s.Approach, strconv.Itoa(s.Runs),
			seconds(s.ACT.Min), seconds(s.ACT.Q1), seconds(s.ACT.Median), seconds(s.ACT.Q3), seconds(s.ACT.Max), seconds(s.ACT.Mean),
			strconv.FormatFloat(s.Checked, 'f', 2, 64), strconv.Itoa(s.TimedOut), strconv.Itoa(s.Undecided),
		})
	}
	return rows
}

func (r *Result) operatorRows() [][]string {
	rows := [][]string{{"subject", "operator", "mutants", "invalid"}}
	for _, s := range r.Subjects {
		for _, t := range s.Tallies {
			rows = append(rows, []string{s.Name, t.Operator, strconv.Itoa(len(t.Members)), strconv.Itoa(t.Count[pool.Invalid])})
		}
	}
	return rows
}

func (r *Result) sampleRows() [][]string {
	rows := [][]string{{"subject", "sample", "mutant"}}
	for _, s := range r.Subjects {
		for i, sample := range s.Samples {
			for _, name := range sample {
				rows = append(rows, []string{s.Name, strconv.Itoa(i + 1), name})
			}
		}
	}
	return rows
}
