package mutate

import (
	"muppa/ta"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

func removeInvariants(t *target) sites {
	return sites{len(t.Locations), func(i int) (site, bool) {
		invariant := t.Locations[i].Invariant
		return t.locationSite(i, "", "remove the invariant "+invariant, func(l *document.Location) { l.Invariant = "" }),
			!syntax.IsBlank(invariant)
	}}
}

func changeUrgency(t *target) sites {
	names := [...]string{ta.Plain: "plain", ta.Urgent: "urgent", ta.Committed: "committed"}
	return grid(len(t.Locations), len(names), func(i, kind int) (site, bool) {
		old, urgency := &t.Locations[i], ta.Urgency(kind)
		return t.locationSite(i, "-"+names[kind], names[old.Urgency]+" becomes "+names[kind], func(l *document.Location) { l.Urgency = urgency }),
			old.Urgency != urgency && !old.Branchpoint
	})
}
