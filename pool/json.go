package pool

import (
	"muppa/dedup"
	"muppa/internal/format/folder"
	"muppa/stbe"
)

// JSON returns records as the result of the command mutate.
func JSON(records []Record) ([]byte, error) {
	return folder.JSON(struct {
		Format  int      `json:"format"`
		Mutants []Record `json:"mutants"`
	}{folder.Format, records})
}

// JSON returns the result of the command prune.
func (p *Pruning) JSON() ([]byte, error) {
	type class struct {
		Members    []string `json:"members"`
		Equivalent bool     `json:"equivalent"`
	}
	type outsider struct {
		Name   string `json:"name"`
		Reason Reason `json:"reason"`
	}
	classes := make([]class, len(p.Classes))
	for k, c := range p.Classes {
		classes[k] = class{IDs(p.Records, c.Members), c.Equivalent}
	}
	outsiders := map[Status][]outsider{Undecided: {}, Invalid: {}}
	for _, r := range p.Records {
		if r.Class < 0 {
			outsiders[r.Status] = append(outsiders[r.Status], outsider{r.ID, r.Reason})
		}
	}
	return folder.JSON(struct {
		Format    int         `json:"format"`
		Compared  Comparison  `json:"compared"`
		Classes   []class     `json:"classes"`
		Undecided []outsider  `json:"undecided"`
		Invalid   []outsider  `json:"invalid"`
		Stats     dedup.Stats `json:"stats"`
	}{folder.Format, p.Comparison, classes, outsiders[Undecided], outsiders[Invalid], p.Stats})
}

// JSON returns the result of the command check.
func (d Difference) JSON(compared Comparison) ([]byte, error) {
	return folder.JSON(struct {
		Format   int               `json:"format"`
		Verdict  stbe.Verdict      `json:"verdict"`
		Witness  *stbe.Explanation `json:"witness"`
		Reason   Reason            `json:"reason,omitzero"`
		States   int               `json:"states"`
		Compared Comparison        `json:"compared"`
	}{folder.Format, d.Verdict, d.Witness, Reason{d.Reason}, d.States, compared})
}

// JSON returns the result of the command verify.
func (v *Verification) JSON() ([]byte, error) {
	return folder.JSON(struct {
		Format  int      `json:"format"`
		Results []Answer `json:"results"`
		Faults
		States int `json:"states"`
	}{folder.Format, v.Answers, v.Faults, v.States})
}
