package score

import (
	"slices"

	"muppa/internal/format/folder"
	"muppa/pool"
)

// JSON returns the result of the command score.
func (r *Result) JSON() ([]byte, error) {
	type kills struct {
		Kills   []string `json:"kills"`
		AtLeast bool     `json:"at_least,omitempty"`
	}
	type requirement struct {
		Requirement string `json:"requirement"`
		kills
	}
	type trace struct {
		Trace  string      `json:"trace"`
		Base   string      `json:"base"`
		Reason pool.Reason `json:"reason,omitzero"`
		kills
	}
	killsOf := func(k Killer) kills { return kills{pool.IDs(r.Mutants, k.Kills), k.AtLeast} }
	requirements, traces := make([]requirement, len(r.Requirements)), make([]trace, len(r.Traces))
	for i, k := range r.Requirements {
		requirements[i] = requirement{k.Name, killsOf(k)}
	}
	for i, k := range r.Traces {
		traces[i] = trace{k.Name, k.OnBase, k.Reason, killsOf(k)}
	}
	return folder.JSON(struct {
		Format   int             `json:"format"`
		Score    float64         `json:"score"`
		ScoreMax float64         `json:"score_max"`
		Gate     Gate            `json:"gate"`
		Warnings []string        `json:"warnings,omitempty"`
		Compared pool.Comparison `json:"compared"`
		Base     []pool.Answer   `json:"base"`
		pool.Faults
		Requirements []requirement `json:"requirements"`
		Aborts       kills         `json:"abort_kills"`
		Traces       []trace       `json:"traces"`
		Mutants      []pool.Record `json:"mutants"`
	}{
		folder.Format, r.Range.Min, r.Range.Max, r.Gate, slices.Concat(r.Base.Warnings, r.Warnings), r.Pruning.Comparison,
		r.Base.Answers, r.Base.Faults, requirements, killsOf(r.Aborts), traces, r.Mutants,
	})
}
