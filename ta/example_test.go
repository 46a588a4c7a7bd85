package ta_test

import (
	"fmt"
	"log"

	"muppa/dbm"
	"muppa/ta"
	"muppa/uppaal"
)

// Run one process alone, and see what it can do as time passes.
func ExampleSystem() {
	model, err := uppaal.Parse("timer.xml", []byte(`<nta>
		<declaration>clock x; chan ring;</declaration>
		<template><name>Timer</name>
			<location id="a"><name>Set</name><label kind="invariant">x &lt;= 3</label></location>
			<location id="b"><name>Rung</name></location>
			<init ref="a"/>
			<transition><source ref="a"/><target ref="b"/>
				<label kind="guard">x >= 2</label><label kind="synchronisation">ring!</label>
			</transition>
		</template>
		<system>system Timer;</system>
	</nta>`))
	if err != nil {
		log.Fatal(err)
	}
	system := ta.NewSystem(model.Network, &ta.Reading{Open: true})
	point, _ := system.Start()
	for point.Delay(dbm.Units(1)) {
		for _, move := range point.State.Moves() {
			fmt.Println("at", point.Clocks[1], move.Action, point.Enables(&move))
		}
	}
	// Output:
	// at 1 ring! false
	// at 2 ring! true
	// at 3 ring! true
}
