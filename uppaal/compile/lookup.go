package compile

import (
	"fmt"
	"strings"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/document"
)

// Globals returns the global variables that are part of the state: no clocks,
// constants or meta variables.
func (p *Program) Globals() []Global { return p.header.globals }

// Channels returns the cells of the channel, array or part of one with a name
// such as "go" or "go[2]".
func (p *Program) Channels(name string) ([]expr.Name, error) {
	var cells []expr.Name
	var known []string
	for _, v := range p.header.channels {
		known = append(known, v.name)
		for _, cell := range v.cells {
			if rest, ok := strings.CutPrefix(cell.Name.Value(), name); ok && (rest == "" || rest[0] == '[') {
				cells = append(cells, cell.Name)
			}
		}
	}
	if cells == nil {
		return nil, fmt.Errorf("the model has no channel %q%s", name, Suggestion(name, known))
	}
	return cells, nil
}

// Process finds a process by its name, or by a template that has one instance.
func (p *Program) Process(name string) (ta.ProcessID, error) {
	if process := p.header.byName[strings.ReplaceAll(name, " ", "")]; process != nil {
		return process.id, nil
	}
	var all, instances []string
	for _, process := range p.header.processes {
		template := p.Document.Templates[process.template].Name
		if all = append(all, process.name, template); template == name || strings.HasPrefix(process.name, name+"(") {
			instances = append(instances, process.name)
		}
	}
	switch len(instances) {
	case 0:
		return 0, fmt.Errorf("the model has no process %q%s", name, Suggestion(name, all))
	case 1:
		return p.header.byName[instances[0]].id, nil
	}
	return 0, fmt.Errorf("%q has %d instances: name one, such as %q", name, len(instances), instances[0])
}

// TemplateOf returns the position in the document of a process's template.
func (p *Program) TemplateOf(process ta.ProcessID) int { return p.header.processes[process].template }

// LocationNames returns the names of a process's locations.
func (p *Program) LocationNames(process ta.ProcessID) []string {
	var names []string
	for _, l := range p.Document.Templates[p.TemplateOf(process)].Locations {
		names = append(names, l.Title())
	}
	return names
}

// Instances returns how many processes a template has.
func (p *Program) Instances(template int) int { return len(p.header.instances[template]) }

// KindOf returns what a name holds as an instantiated template sees it.
func (p *Program) KindOf(template int, name string) Kind {
	s := p.header.instances[template][0].scope.find(name)
	if s == nil || s.isType || s.typ == nil || s.typ.base().kind > Channel {
		return Other
	}
	return s.typ.base().kind
}

// IsConstant reports whether a name is a constant number in an instantiated template.
func (p *Program) IsConstant(template int, name string) bool {
	s := p.header.instances[template][0].scope.find(name)
	return s != nil && !s.place && s.code.IsConst()
}

// Append appends the XML of the document with an edit to out.
func (p *Program) Append(out []byte, edit document.Edit) ([]byte, error) {
	return p.Document.Append(out, edit, func(name string, template int) bool {
		s := p.header.system.find(name)
		return s != nil && s.template != nil && s.template.template == template
	})
}
