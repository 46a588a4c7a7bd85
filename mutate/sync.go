package mutate

import (
	"slices"
	"strings"

	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// action returns the synchronisation of an edge that has one, in one spelling.
func (t *target) action(edge int) string {
	return t.syncs[edge].Channel.String() + t.syncs[edge].Direction
}

func changeActions(t *target) sites {
	var actions, names []string
	for i, sync := range t.syncs {
		if sync != nil && !slices.Contains(actions, t.action(i)) {
			actions = append(actions, t.action(i))
			names = append(names, sync.Channel.String()+map[string]string{"!": "_out", "?": "_in"}[sync.Direction])
		}
	}
	slugs := slugsOf(names)
	return grid(len(t.Edges), len(actions), func(i, k int) (site, bool) {
		if t.syncs[i] == nil || t.action(i) == actions[k] {
			return site{}, false
		}
		return t.edgeSite(i, "-"+slugs[k], t.action(i)+" becomes "+actions[k], func(e *document.Edge) { e.Sync = actions[k] }), true
	})
}

func removeSyncs(t *target) sites {
	return t.eachEdge(func(i int) (site, bool) {
		if t.syncs[i] == nil {
			return site{}, false
		}
		return t.edgeSite(i, "", "remove "+t.action(i), func(e *document.Edge) { e.Sync = "" }), true
	})
}

func channelType(urgent, broadcast bool) string {
	return map[bool]string{true: "urgent "}[urgent] + map[bool]string{true: "broadcast "}[broadcast] + "chan"
}

func changeChannels(t *target) sites {
	text := t.model.Document.DeclarationOf(t.index)
	decls, _ := syntax.ParseDecls(text)
	var found []site
	var names []string
	for _, d := range decls {
		for i, v := range d.Variables {
			if d.Kind != syntax.Variables || v.Type.Name != "chan" || !t.concerns(v.Name) {
				continue
			}
			old := v.Type
			for _, kind := range [...]string{channelType(!old.Urgent, old.Broadcast), channelType(old.Urgent, !old.Broadcast)} {
				edit := document.Edit{{Op: document.SetDeclaration, Template: t.index, Text: retyped(text, d, i, kind)}}
				found = append(found, site{
					id:          strings.NewReplacer(" chan", "", "chan", "plain", " ", "_").Replace(kind),
					description: channelType(old.Urgent, old.Broadcast) + " " + v.Name + " becomes " + kind, edit: edit,
				})
			}
			names = append(names, v.Name)
		}
	}
	for i, slug := range slugsOf(names) {
		found[2*i].id, found[2*i+1].id = slug+"-"+found[2*i].id, slug+"-"+found[2*i+1].id
	}
	return listed(found)
}

// concerns reports whether a channel is one to mutate: where a template is named,
// a global one must be used in it.
func (t *target) concerns(channel string) bool {
	if t.index >= 0 || t.options.Template == "" {
		return true
	}
	return slices.ContainsFunc(t.model.Document.Templates, func(template *document.Template) bool {
		return template.Name == t.options.Template && slices.ContainsFunc(template.Edges, func(e document.Edge) bool {
			sync, _ := syntax.ParseSync(e.Sync)
			return sync != nil && sync.Channel.Root().Text == channel
		})
	})
}

// retyped gives the ith name of a declaration a type of its own, cutting the
// declaration in up to three.
func retyped(text string, d *syntax.Decl, i int, kind string) string {
	old := d.Variables[i].Type
	if i+1 < len(d.Variables) {
		text = syntax.NextToken(text, d.Variables[i].Last).Replace(text, "; "+channelType(old.Urgent, old.Broadcast)+" ")
	}
	if i == 0 {
		return old.Replace(text, kind)
	}
	return syntax.NextToken(text, d.Variables[i-1].Last).Replace(text, "; "+kind+" ")
}
