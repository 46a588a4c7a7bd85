package stbe

import (
	"testing"

	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// BenchmarkGame plays a network against a copy that shares nothing with it, so no
// short cut applies.
func BenchmarkGame(b *testing.B) {
	for name, generate := range map[string]func(size, scale int) ([]byte, error){
		"Fischer": families.Fischer, "TrainGate": families.TrainGate, "CSMACD": families.CSMACD,
	} {
		b.Run(name, func(b *testing.B) {
			xml, err := generate(6, 1)
			if err != nil {
				b.Fatal(err)
			}
			model, twin := rig.Load(b, string(xml), ta.Reading{}), rig.Load(b, string(xml), ta.Reading{})
			b.ReportAllocs()
			for b.Loop() {
				r := Check(b.Context(), model.Model, twin.Model, Budget{})
				if r.Verdict != Bisimilar {
					b.Fatal(r.Verdict, r.Reason)
				}
				b.ReportMetric(float64(r.States), "states")
			}
		})
	}
}
