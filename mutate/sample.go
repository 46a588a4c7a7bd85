package mutate

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/exp/rand" //nolint:staticcheck // pinned, so that a seed always draws the same mutants
)

// A deck deals the numbers below its size in random order, without listing them.
type deck struct {
	left  int
	moved map[int]int
}

func (d *deck) at(i int) int {
	if v, ok := d.moved[i]; ok {
		return v
	}
	return i
}

func (d *deck) deal(random *rand.Rand) int {
	i := random.Intn(d.left)
	d.left--
	dealt := d.at(i)
	d.moved[i] = d.at(d.left)
	return dealt
}

// draw takes one mutant from each operator in turn until it has n, so that no
// operator crowds out the others.
func (g *generator) draw(sources []*source, n int, seed uint64) []Mutant {
	type drawn struct {
		source, number int
		mutant         Mutant
	}
	random := rand.New(rand.NewSource(seed))
	decks, turns := make([]deck, len(sources)), random.Perm(len(sources))
	for k, s := range sources {
		decks[k] = deck{s.size, map[int]int{}}
	}
	var sample []drawn
	for before := -1; len(sample) > before; {
		before = len(sample)
		for _, k := range turns {
			for ok := false; !ok && decks[k].left > 0 && len(sample) < n && g.ctx.Err() == nil; {
				d := drawn{source: k, number: decks[k].deal(random)}
				if d.mutant, ok = g.mutant(sources[k], d.number); ok {
					sample = append(sample, d)
				}
			}
		}
	}
	slices.SortFunc(sample, func(a, b drawn) int { return cmp.Or(a.source-b.source, a.number-b.number) })
	mutants := make([]Mutant, len(sample))
	for i, d := range sample {
		mutants[i] = d.mutant
	}
	return mutants
}

// drawPairs draws n mutants with two edits that leave each other alone.
func (g *generator) drawPairs(sources []*source, n int, seed uint64) []Mutant {
	singles := g.draw(sources, min(2*n+len(sources), maxMutants), seed)
	random := rand.New(rand.NewSource(seed))
	type pair struct {
		first, second int
		mutant        Mutant
	}
	var sample []pair
	for d := (deck{len(singles) * len(singles), map[int]int{}}); d.left > 0 && len(sample) < n && g.ctx.Err() == nil; {
		number := d.deal(random)
		if p := (pair{first: number / len(singles), second: number % len(singles)}); p.first < p.second {
			var ok bool
			if p.mutant, ok = g.join(singles[p.first], singles[p.second]); ok {
				sample = append(sample, p)
			}
		}
	}
	slices.SortFunc(sample, func(a, b pair) int { return cmp.Or(a.first-b.first, a.second-b.second) })
	mutants := make([]Mutant, len(sample))
	for i, p := range sample {
		mutants[i] = p.mutant
	}
	return mutants
}

func (g *generator) join(a, b Mutant) (Mutant, bool) {
	edit, ok := g.model.Document.Join(a.Edit, b.Edit)
	if !ok {
		return Mutant{}, false
	}
	m := Mutant{
		ID: a.ID + "+" + b.ID, Operator: a.Operator + "+" + b.Operator, Template: a.Template,
		Description: a.Description + "; " + b.Description, Edit: edit,
	}
	if b.Template != a.Template {
		m.Template = strings.Trim(a.Template+"+"+b.Template, "+") // an edit to a global channel has none
	}
	var err error
	m.Network, err = g.model.ApplyContext(g.ctx, edit)
	return m, err == nil
}
