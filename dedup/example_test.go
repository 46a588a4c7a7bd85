package dedup_test

import (
	"context"
	"fmt"
	"log"

	"muppa/dedup"
	"muppa/ta"
	"muppa/uppaal"
)

func ExamplePrune() {
	var models []ta.Model
	for _, guard := range []string{"x >= 2", "x > 2", "x >= 2 and x > 0", "x >= 3", "x - 1 > 1"} {
		model, err := uppaal.Parse("timer.xml", fmt.Appendf(nil, `<nta><declaration>clock x;</declaration>
			<template><name>Timer</name><location id="set"/><location id="rung"/><init ref="set"/>
				<transition><source ref="set"/><target ref="rung"/><label kind="guard">%s</label></transition>
			</template><system>system Timer;</system></nta>`, guard))
		if err != nil {
			log.Fatal(err)
		}
		models = append(models, ta.Model{Network: model.Network, Readings: []*ta.Reading{{}}})
	}
	result, err := dedup.Prune(context.Background(), dedup.Pool{Base: &models[0], Members: models[1:]}, dedup.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, class := range result.Classes {
		fmt.Println(class.Members, "equivalent to the base:", class.Equivalent)
	}
	// Output:
	// [0 3] equivalent to the base: false
	// [1] equivalent to the base: true
	// [2] equivalent to the base: false
}
