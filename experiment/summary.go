package experiment

import "slices"

// A Summary describes the runs of one approach on one subject. The time of a run
// that was cut off counts as it is, though the whole would have taken longer.
type Summary struct {
	Subject   string  `json:"subject"`
	Approach  string  `json:"approach"`
	Runs      int     `json:"runs"`
	ACT       Spread  `json:"act"`           // in seconds
	Checked   float64 `json:"pairs_checked"` // in the mean run
	TimedOut  int     `json:"timed_out"`     // runs
	Undecided int     `json:"undecided"`     // runs that left some mutant undecided

	acts []float64 // sorted
}

// A Spread describes some measurements. Quartiles are interpolated.
type Spread struct {
	Min    float64 `json:"min"`
	Q1     float64 `json:"q1"`
	Median float64 `json:"median"`
	Q3     float64 `json:"q3"`
	Max    float64 `json:"max"`
	Mean   float64 `json:"mean"`
}

// Summaries returns one for each subject and approach, in the order of the runs.
func (r *Result) Summaries() []Summary {
	summaries := []Summary{}
	for _, run := range r.Runs {
		i := slices.IndexFunc(summaries, func(s Summary) bool { return s.Subject == run.Subject && s.Approach == run.Approach })
		if i < 0 {
			i, summaries = len(summaries), append(summaries, Summary{Subject: run.Subject, Approach: run.Approach})
		}
		s := &summaries[i]
		s.Runs++
		s.acts, s.Checked, s.Undecided = append(s.acts, run.ACT), s.Checked+float64(run.Checked), s.Undecided+min(1, run.Undecided)
		if run.TimedOut {
			s.TimedOut++
		}
	}
	for i := range summaries {
		s := &summaries[i]
		slices.Sort(s.acts)
		s.ACT, s.Checked = spread(s.acts), s.Checked/float64(s.Runs)
	}
	return summaries
}

func spread(sorted []float64) Spread {
	last, sum := len(sorted)-1, 0.0
	quartile := func(q int) float64 {
		i, part := q*last/4, float64(q*last%4)/4
		return sorted[i] + part*(sorted[min(i+1, last)]-sorted[i])
	}
	for _, v := range sorted {
		sum += v
	}
	return Spread{sorted[0], quartile(1), quartile(2), quartile(3), sorted[last], sum / float64(len(sorted))}
}
