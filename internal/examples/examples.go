// Package examples embeds the project's own UPPAAL models. Each NAME.xml holds
// its queries, and NAME.cdl its CDL properties; all of them hold.
//
// The three subjects of the experiment have the sizes of those in Betancourt,
// Aranda and Ortiz (2023), but are different designs. Each is one open automaton.
// Queries see it with no environment, where no input ever arrives, so it sends on
// broadcast channels and ends its steps on timers. The model "crossing" is the
// small network of the tutorial.
package examples

import "embed"

// FS holds every model and its CDL file, in its root folder.
//
//go:embed *.xml *.cdl
var FS embed.FS

// A Subject is a model of the experiment.
type Subject struct {
	Name  string // as the paper abbreviates it
	Model string // its file in FS
}

// Subjects lists the gear controller, the collision avoidance protocol and the
// combined gear controller, in the paper's order.
func Subjects() []Subject {
	return []Subject{{"GC", "gc.xml"}, {"CA", "ca.xml"}, {"CGC", "cgc.xml"}}
}
