package pool

import (
	"context"
	"slices"

	"muppa/internal/format/text"
	"muppa/internal/requirement"
	"muppa/mutate"
	"muppa/ta"
)

// A Pool is a set of models to prune, ready to be compared.
type Pool struct {
	Base       *Model   // nil if unknown
	BaseModel  ta.Model // the base with its readings
	Members    []Member
	Barren     []mutate.Barren // the operators that found no site
	Scope      Scope           // with what the folders of a pool remember
	Comparison Comparison

	requirements *requirement.Set
	manifests    []string // of the folders that it was read from
}

// A Member is a mutant in memory, or a file.
type Member struct {
	mutate.Mutant // a file has no Edit or Network, and its ID is its name without .xml

	Path  string // of a file
	Model ta.Model
	Err   error // why a file cannot be compared
}

// Mutants makes the mutants of a model. Given a process, and no template in the
// options, they are those of the process's template.
func (m *Model) Mutants(ctx context.Context, process string, o mutate.Options) (*mutate.Result, error) {
	if process != "" {
		reading, err := requirement.Scope{Process: process}.Reading(m.Model)
		if err != nil {
			return nil, err
		}
		if o.Template == "" && len(o.Templates) == 0 {
			o.Template = m.Document.Templates[m.TemplateOf(reading.Process)].Name
		}
	}
	return mutate.Generate(ctx, m.Model, o)
}

// Mutate returns the pool of a model's mutants, in memory.
func (m *Model) Mutate(ctx context.Context, scope Scope, o mutate.Options) (*Pool, error) {
	p, err := m.Pool(scope)
	if err != nil {
		return nil, err
	}
	made, err := m.Mutants(ctx, scope.Process, o)
	if err != nil {
		return nil, err
	}
	p.Members, p.Barren = make([]Member, len(made.Mutants)), made.Barren
	for i, mutant := range made.Mutants {
		p.Members[i] = Member{Mutant: mutant, Model: ta.Model{Network: mutant.Network, Readings: p.BaseModel.Readings}}
	}
	return p, nil
}

// Pool returns a pool with m as its base and no members. It fails if m is beyond
// an exact analysis in this scope.
func (m *Model) Pool(scope Scope) (*Pool, error) {
	scope = scope.loaded()
	r, err := m.requirements(scope)
	if err != nil {
		return nil, err
	}
	c := requirement.NewComparer(r)
	base, err := c.First()
	if err != nil {
		return nil, err
	}
	return &Pool{Base: m, Scope: scope, BaseModel: base, Comparison: comparisonOf(c.Describe(base)), requirements: r}, nil
}

// InMemory reports whether the pool is from [Model.Mutate].
func (p *Pool) InMemory() bool {
	return p.Base != nil && !slices.ContainsFunc(p.Members, func(m Member) bool { return m.Path != "" })
}

// Networks returns those of some members.
func (p *Pool) Networks(members []int) []*ta.Network {
	networks := make([]*ta.Network, len(members))
	for k, i := range members {
		networks[k] = p.Members[i].Model.Network
	}
	return networks
}

// AppendXML appends the file of a member to out.
func (p *Pool) AppendXML(out []byte, member int) ([]byte, error) {
	m := &p.Members[member]
	if m.Path == "" {
		return p.Base.Append(out, m.Edit)
	}
	data, err := text.ReadFile(m.Path)
	return append(out, data...), err
}
