package stbe_test

import (
	"context"
	"fmt"
	"log"

	"muppa/stbe"
	"muppa/ta"
	"muppa/uppaal"
)

// timer returns a model that can ring where a guard holds.
func timer(guard string) ta.Model {
	model, err := uppaal.Parse("timer.xml", []byte(`<nta>
		<declaration>clock x; chan ring;</declaration>
		<template><name>Timer</name>
			<location id="a"/><init ref="a"/>
			<transition><source ref="a"/><target ref="a"/>
				<label kind="guard">`+guard+`</label><label kind="synchronisation">ring!</label>
			</transition>
		</template>
		<system>system Timer;</system>
	</nta>`))
	if err != nil {
		log.Fatal(err)
	}
	return ta.Model{Network: model.Network, Readings: []*ta.Reading{{Open: true}}}
}

func ExampleCheck() {
	base := timer("x >= 2")
	fmt.Println(stbe.Check(context.Background(), base, timer("x > 1 and x >= 2"), stbe.Budget{}).Verdict)

	r := stbe.Check(context.Background(), base, timer("x > 2"), stbe.Budget{})
	fmt.Printf("%s: only model %d satisfies %q\n", r.Verdict, r.Witness.Holder, r.Witness.Formula.Text(base.Readings[0]))
	// Output:
	// bisimilar
	// different: only model 0 satisfies "after 2: can ring!"
}
