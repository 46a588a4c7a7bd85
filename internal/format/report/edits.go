package report

import (
	"context"
	"path/filepath"

	"muppa/internal/engine/parallel"
	"muppa/pool"
	"muppa/uppaal/document"
)

// A reference is the model that members are drawn as edits of.
type reference struct {
	Kind string `json:"kind"`           // "base", "consensus", "member", or empty if no file can be read
	Name string `json:"name,omitempty"` // of the base or member
	Size int    `json:"size"`           // it has this many of the page's automata, the first ones
}

// addEdits compares every member with the reference. It goes on when the context ends,
// since it is no more work than reading the pool was.
func (p *page) addEdits(ctx context.Context, pruning *pool.Pruning, o Options) error {
	origin := p.chooseReference(pruning)
	p.Automata, p.Reference.Size = append([]*automaton{}, origin.automata...), len(origin.automata)
	comparisons := make([]comparison, len(pruning.Members))
	err := parallel.Each(context.WithoutCancel(ctx), o.Jobs, len(comparisons), o.Progress, func(_ *struct{}, i int) error {
		select {
		case <-o.Hurry:
			p.Members[i].Unread = true
			return nil
		default:
		}
		if member := pruning.Members[i]; member.Path == "" {
			comparisons[i] = compare(origin, origin.edited(pruning.Base.Document, member.Edit))
		} else if m, d := readMember(pruning, i); m == nil {
			p.Members[i].Unread = true
		} else {
			comparisons[i] = compare(origin, m)
			if comparisons[i].strangers != nil {
				m.placeLabels(d)
			}
		}
		return nil
	})
	for i, c := range comparisons {
		m := &p.Members[i]
		m.Deltas = c.deltas
		for _, a := range c.strangers {
			m.Deltas = append(m.Deltas, p.addStranger(a))
		}
		for _, l := range c.lines {
			m.Lines = append(m.Lines, p.Lines.add(l))
		}
	}
	return err
}

// readMember returns the model in a member's file, or nil if there is none or the
// run ended before it got there.
func readMember(p *pool.Pruning, i int) (*model, *document.Document) {
	if p.Members[i].Err != nil && p.Records[i].Status == pool.Undecided {
		return nil, nil
	}
	xml, err := p.AppendXML(nil, i)
	if err != nil {
		return nil, nil
	}
	d, err := document.Parse(p.Members[i].Path, xml)
	if err != nil {
		return nil, nil
	}
	return modelOf(d), d
}

// consensusSize is how many files vote on what a pool without a base has in common.
const consensusSize = 15

func (p *page) chooseReference(pruning *pool.Pruning) *model {
	if base := pruning.Base; base != nil {
		p.Reference = reference{Kind: "base", Name: filepath.Base(base.Document.Path)}
		m := modelOf(base.Document)
		m.placeLabels(base.Document)
		return m
	}
	var samples []*model
	for i := 0; i < len(pruning.Members); i++ {
		if m, d := readMember(pruning, i); m != nil {
			m.placeLabels(d)
			if samples == nil {
				p.Reference = reference{Kind: "member", Name: pruning.Members[i].ID}
			}
			samples = append(samples, m)
			i += len(pruning.Members) / consensusSize
		}
	}
	if samples == nil {
		return &model{}
	}
	if m := consensus(samples); m != nil && len(samples) > 2 {
		p.Reference = reference{Kind: "consensus"}
		return m
	}
	return samples[0]
}

// recentStrangers is how many stored automata a new one is compared with.
const recentStrangers = 8

// addStranger stores an automaton that is no edit of the reference. A pool may hold
// the mutants of several models, so it is a delta too if a recent one is like it.
func (p *page) addStranger(a *automaton) delta {
	for i := len(p.Automata) - 1; i >= max(p.Reference.Size, len(p.Automata)-recentStrangers); i-- {
		if other := p.Automata[i]; other.Name == a.Name {
			if d := diff(i, other, a); !d.rewrites(a) {
				return d
			}
		}
	}
	p.Automata = append(p.Automata, a)
	return delta{Automaton: len(p.Automata) - 1}
}
